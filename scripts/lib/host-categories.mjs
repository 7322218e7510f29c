// A model-labelled map from the built-in topics to the categories of name-suggestion-index.
// A name with no tree of its own is under `brands/`.

export const CATEGORIES = {
  'arts/books': 'shop/books',
  'arts/comics': 'shop/anime',
  'arts/events': 'shop/ticket',
  'arts/film': 'amenity/cinema shop/video',
  'arts/music': 'shop/music',
  'business/careers': 'office/employment_agency',
  'business/office': 'shop/stationery shop/copyshop shop/printer_ink',
  'business/shipping': 'office/logistics amenity/post_office operators/amenity/post_office',
  'business/startups': 'office/coworking',
  'education/languages': 'amenity/language_school',
  'education/universities': 'amenity/university operators/amenity/college',
  'fashion/accessories': 'shop/bag shop/fashion_accessories shop/leather',
  'fashion/beauty': 'shop/beauty shop/cosmetics shop/perfumery shop/hairdresser',
  'fashion/clothing': 'shop/clothes',
  'fashion/jewellery': 'shop/jewelry shop/watches',
  'fashion/shoes': 'shop/shoes',
  'finance/banking': 'amenity/bank',
  'finance/insurance': 'office/insurance',
  'finance/investing': 'office/financial_advisor',
  'finance/payments': 'amenity/money_transfer amenity/bureau_de_change',
  'food/baking': 'shop/bakery shop/pastry shop/chocolate shop/confectionery amenity/ice_cream',
  'food/coffee': 'amenity/cafe shop/coffee shop/tea',
  'food/delivery': 'amenity/fast_food',
  'food/groceries': 'shop/supermarket shop/greengrocer shop/butcher shop/deli shop/frozen_food',
  'food/restaurants': 'amenity/restaurant',
  'games/board': 'shop/games',
  'games/video': 'shop/video_games leisure/amusement_arcade',
  'hobbies/crafts': 'shop/craft shop/fabric',
  'hobbies/instruments': 'shop/musical_instrument amenity/music_school',
  'hobbies/photography': 'shop/camera shop/photo',
  'home/appliances': 'shop/appliance shop/vacuum_cleaner',
  'home/diy': 'shop/doityourself shop/hardware shop/paint shop/trade shop/tool_hire shop/tiles',
  'home/energy': 'operators/office/energy_supplier',
  'home/furniture': 'shop/furniture shop/bed shop/houseware shop/interior_decoration shop/kitchen',
  'home/garden': 'shop/garden_centre',
  'home/property': 'office/estate_agent office/moving_company shop/storage_rental',
  outdoors: 'shop/outdoor',
  'outdoors/camping': 'tourism/caravan_site',
  'outdoors/fishing': 'shop/fishing',
  'outdoors/water': 'shop/boat',
  pets: 'shop/pet amenity/veterinary',
  'shopping/department': 'shop/department_store shop/mall shop/variety_store',
  'shopping/gifts': 'shop/gift shop/florist',
  'shopping/second-hand': 'shop/second_hand',
  sports: 'shop/sports leisure/sports_centre',
  'sports/cycling': 'shop/bicycle amenity/bicycle_rental',
  'sports/fitness': 'leisure/fitness_centre',
  'technology/audio': 'shop/hifi',
  'technology/computers': 'shop/computer shop/electronics',
  'technology/phones': 'shop/mobile_phone shop/telecommunication',
  travel: 'shop/travel_agency',
  'travel/car-hire': 'amenity/car_rental amenity/car_sharing',
  'travel/cruises': 'transit/route/ferry',
  'travel/hotels': 'tourism/hotel tourism/hostel tourism/motel',
  'travel/rail': 'transit/route/train',
  'travel/tours': 'tourism/theme_park',
  'vehicles/cars': 'shop/car',
  'vehicles/electric': 'amenity/charging_station',
  'vehicles/motorcycles': 'shop/motorcycle shop/motorcycle_repair',
  'vehicles/parts': 'shop/car_parts shop/car_repair shop/tyres amenity/car_wash amenity/fuel',
};

export const SENSITIVE_CATEGORIES = `amenity/casino amenity/childcare amenity/clinic amenity/dentist
  amenity/doctors amenity/gambling amenity/hospital amenity/kindergarten amenity/pharmacy
  amenity/prep_school amenity/school amenity/social_facility healthcare/blood_donation
  healthcare/counselling healthcare/laboratory healthcare/physiotherapist
  healthcare/sample_collection leisure/adult_gaming_centre office/lawyer office/political_party
  office/union shop/alcohol shop/baby_goods shop/bookmaker shop/cannabis shop/chemist
  shop/e-cigarette shop/erotic shop/funeral_directors shop/hearing_aids shop/lottery
  shop/medical_supply shop/money_lender shop/optician shop/pawnbroker shop/tobacco shop/toys
  operators/amenity/childcare operators/amenity/clinic operators/amenity/doctors
  operators/amenity/hospital operators/amenity/prison operators/amenity/social_facility
  operators/healthcare/dialysis`;
