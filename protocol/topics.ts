// The built-in topics. None is about health, religion, politics, sexuality, hardship or children.
import type { Topic } from './taxonomy.ts';

/** One topic a line, each after its parent: path, name, and words that suggest it in a title. */
const TABLE = `
arts | Arts and entertainment |
arts/books | Books | novel, novels, bookshop, bookstore, paperback, audiobook, book review
arts/comics | Comics and animation | comic, comics, manga, anime, graphic novel
arts/events | Concerts and live events | concert, concerts, tour dates, festival, theatre, gig
arts/film | Film and television | movie, movies, cinema, trailer, tv series, box office, showtimes
arts/museums | Museums and visual art | museum, exhibition, art gallery, sculpture
arts/music | Music | album, playlist, lyrics, vinyl, songs
arts/podcasts | Podcasts and radio | podcast, podcasts, radio station
business | Business |
business/careers | Jobs and careers | jobs, careers, vacancies, hiring, cover letter
business/marketing | Marketing | marketing, seo, advertising, branding
business/office | Office supplies and printing | stationery, office supplies, business cards, toner
business/shipping | Shipping and logistics | courier, freight, parcel, logistics
business/startups | Small business and startups | startup, startups, small business, invoicing, bookkeeping, coworking
education | Learning |
education/courses | Online courses | online course, online courses, mooc, bootcamp
education/languages | Language learning | vocabulary, grammar, language learning, conjugation
education/science | Science | physics, astronomy, chemistry, biology, mathematics, telescope
education/universities | Universities | university, postgraduate, scholarship, campus
fashion | Fashion and beauty |
fashion/accessories | Bags and accessories | handbag, handbags, sunglasses, wallets, scarves
fashion/beauty | Beauty and grooming | makeup, skincare, perfume, lipstick, haircut, barber, cosmetics
fashion/clothing | Clothing | clothing, dresses, jeans, jackets, knitwear, outfit, menswear, womenswear
fashion/jewellery | Jewellery and watches | jewellery, jewelry, necklace, earrings, wristwatch
fashion/shoes | Shoes | shoes, sneakers, boots, sandals, footwear
finance | Money |
finance/banking | Banking | banking, savings account, current account, checking account
finance/insurance | Insurance | car insurance, home insurance, travel insurance
finance/investing | Investing | investing, stocks, etf, dividend, index fund, stock market
finance/payments | Payments and transfers | money transfer, exchange rate, currency converter
food | Food and drink |
food/baking | Baking and sweets | baking, sourdough, bakery, cake, chocolate, pastry, ice cream
food/coffee | Coffee and tea | coffee, espresso, tea, barista, matcha, latte
food/cooking | Cooking | recipe, recipes, cooking, cookware, cookbook
food/delivery | Takeaway and delivery | takeaway, takeout, food delivery, meal kit
food/groceries | Groceries | grocery, groceries, supermarket
food/restaurants | Restaurants | restaurant, restaurants, bistro, pizzeria, brunch, sushi
games | Games |
games/board | Board and card games | board game, board games, tabletop, chess
games/puzzles | Puzzles | crossword, sudoku, puzzle, puzzles, jigsaw
games/video | Video games | video game, video games, gameplay, gaming, esports, speedrun
hobbies | Hobbies |
hobbies/crafts | Crafts | knitting, sewing, crochet, pottery, embroidery, yarn
hobbies/collecting | Collecting and models | antiques, collectibles, model kit, philately
hobbies/instruments | Making music | guitar, piano, chords, synthesizer, drums, sheet music
hobbies/photography | Photography | photography, camera, mirrorless, darkroom
home | Home and garden |
home/appliances | Appliances | dishwasher, washing machine, fridge, vacuum cleaner, appliances
home/diy | DIY and tools | diy, woodworking, power tools, plumbing, renovation, hardware store
home/energy | Home energy | solar panels, heat pump, insulation, thermostat
home/furniture | Furniture and decor | furniture, sofa, mattress, interior design, rugs, decor
home/garden | Gardening | gardening, houseplants, seedlings, compost, perennials, garden centre
home/property | Property and moving | real estate, homes for sale, apartments, estate agent, self storage
news | News |
news/business | Business news | business news, earnings, economy
news/weather | Weather | weather, rain radar
outdoors | Outdoors |
outdoors/camping | Camping | camping, tent, tents, campsite, sleeping bag, campervan
outdoors/climbing | Climbing | bouldering, rock climbing, mountaineering, crag
outdoors/fishing | Fishing | fishing, angling
outdoors/hiking | Hiking | hiking, hike, hikes, trekking, backpacking, national park
outdoors/water | Boats and water sports | sailing, kayak, surfing, scuba, canoe, paddleboard
pets | Pets | pet, pets, pet food
pets/cats | Cats | cats, kitten, kittens, cat food, cat litter
pets/dogs | Dogs | dog, dogs, puppy, puppies
shopping | Shopping |
shopping/deals | Deals and discounts | coupon, coupons, discount code, voucher, clearance
shopping/department | Department stores | department store, shopping mall
shopping/gifts | Gifts and flowers | gift ideas, gifts, bouquet, florist
shopping/second-hand | Second-hand | second hand, thrift, refurbished, classifieds
sports | Sports |
sports/basketball | Basketball | basketball
sports/cycling | Cycling | cycling, bicycle, bike, bikes, ebike
sports/fitness | Gym and yoga | workout, gym, yoga, pilates, strength training
sports/football | Football | football, soccer
sports/golf | Golf | golf
sports/racket | Racket sports | tennis, badminton, padel, pickleball
sports/running | Running | marathon, running shoes, trail running, 10k, jogging
sports/winter | Winter sports | ski, skiing, snowboard, snowboarding, ice hockey
technology | Technology |
technology/audio | Audio and video gear | headphones, earbuds, loudspeaker, turntable, soundbar
technology/cloud | Cloud and hosting | web hosting, kubernetes, vps, serverless, devops
technology/computers | Computers and electronics | laptop, laptops, motherboard, ssd, graphics card, mechanical keyboard
technology/phones | Phones and plans | smartphone, smartphones, sim card, broadband, esim
technology/programming | Programming | programming, javascript, typescript, compiler, api, sdk, sql
technology/security | Security and privacy | vpn, password manager, encryption, antivirus, cybersecurity
technology/software | Apps and software | spreadsheet, note taking, productivity, text editor
travel | Travel | travel, itinerary, sightseeing, vacation
travel/car-hire | Car hire | car hire, car rental, rental car
travel/cruises | Cruises and ferries | cruises, ferry, ferries
travel/flights | Flights | flights, airline, airlines, airport, airfare
travel/hotels | Hotels and stays | hotel, hotels, hostel, resort, guesthouse
travel/rail | Trains and coaches | train tickets, railway, rail pass, night train, sleeper train, trains
travel/tours | Tours and attractions | guided tour, theme park, things to do, day trip
vehicles | Vehicles |
vehicles/cars | Cars | cars, suv, hatchback, sedan, dealership, test drive
vehicles/electric | Electric vehicles | electric car, electric vehicle, ev charging, charging station
vehicles/motorcycles | Motorcycles | motorcycle, motorcycles, motorbike, scooter
vehicles/parts | Parts, fuel and repair | tyres, tires, car parts, auto parts, car wash, oil change
`;

export const TOPICS: readonly Topic[] = TABLE.trim()
  .split('\n')
  .map((line) => {
    const [path = '', name = '', keywords = ''] = line.split('|').map((cell) => cell.trim());
    return { path, name, keywords: keywords === '' ? [] : keywords.split(', ') };
  });

/** The built-in topics and an operator's, each after its parent. The operator's name wins. */
export function withBuiltInTopics(extra: readonly Topic[]): Topic[] {
  const byPath = new Map(TOPICS.map((topic) => [topic.path, topic]));
  for (const topic of extra) {
    const keywords = new Set([...(byPath.get(topic.path)?.keywords ?? []), ...topic.keywords]);
    byPath.set(topic.path, { ...topic, keywords: [...keywords] });
  }
  // A space sorts before a hyphen, so that `a/b` comes between `a` and `a-b`.
  const order = ({ path }: Topic): string => path.replaceAll('/', ' ');
  return [...byPath.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1));
}
