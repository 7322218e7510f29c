// The demo's advertisers. All are made up.
import * as inside from './interiors.ts';
import * as outside from './landscapes.ts';
import * as thing from './objects.ts';

export interface Brand {
  /** Its ad's id, and its page in the demo's shop. */
  slug: string;
  name: string;
  campaign: string;
  headline: string;
  description: string;
  /** None for an ad that anyone may see. */
  topics: string[];
  keywords: string[];
  cpm: string;
  /** For the shop: a colour that carries white text, and the words on its button. */
  colour: string;
  action: string;
  /** A 640 × 360 picture. */
  svg: string;
}

function brand(svg: string, row: string): Brand {
  const [
    name = '',
    campaign = '',
    headline = '',
    description = '',
    topics = '',
    keywords = '',
    cpm = '',
    colour = '',
    action = '',
  ] = row.split('|').map((cell) => cell.trim());
  const list = (cell: string): string[] => (cell ? cell.split(', ') : []);
  const slug = name.toLowerCase().replace(/[^a-z]+/g, '-');
  return {
    slug,
    name,
    campaign,
    headline,
    description,
    topics: list(topics),
    keywords: list(keywords),
    cpm,
    colour,
    action,
    svg,
  };
}

/** Name | campaign | headline | description | topics | keywords | CPM | colour | button. */
export const BRANDS: readonly Brand[] = [
  brand(
    outside.nightTrain,
    `Moonwake Rail | Sleeper season | Fall asleep, wake up abroad
    | Private cabins, breakfast in bed and no airport. Night trains to eleven cities.
    | travel | night train, sleeper train | 7.50 | #4b3a86 | Book a cabin`,
  ),
  brand(
    outside.seaside,
    `Saltlantern Stays | Quiet coasts | A small hotel by a quiet sea
    | Family-run places with ten rooms or fewer, each a short walk from the water.
    | travel/hotels, travel/tours | beach hotel | 8.20 | #1f6fa8 | Reserve a room`,
  ),
  brand(
    outside.aeroplane,
    `Larkhop Air | Weekend fares | Your weekend has wings
    | Friday out, Sunday home. A cabin bag and a window seat come with every fare.
    | travel/flights | cheap flights | 6.80 | #2563c4 | Find a fare`,
  ),
  brand(
    outside.bicycle,
    `Fernspoke Cycles | Spring range | Take the long way home
    | Light steel bikes, built to your size and serviced free for the first three years.
    | sports/cycling, outdoors | gravel bike, bicycle | 5.40 | #1f7565 | Book a test ride`,
  ),
  brand(
    outside.tent,
    `Emberpine | Two-minute tent | Up before the kettle boils
    | A two-person tent that weighs 1.4 kg and stands up to a mountain night.
    | outdoors | tent, camping | 4.90 | #b8521a | Order the tent`,
  ),
  brand(
    outside.electricCar,
    `Voltwren | City car | Small car, long Sundays
    | 420 km on a charge, and it parks anywhere. Try one for a whole weekend.
    | vehicles | electric car | 11.00 | #17604f | Book a weekend`,
  ),
  brand(
    outside.solarHouse,
    `Noonroof | Home solar | Put your roof to work
    | Panels, battery and fitting at one fixed price. Most homes are done in a day.
    | home/energy, home/diy, home/property | solar panels | 9.60 | #1f4788 | Get a quote`,
  ),
  brand(
    outside.telescope,
    `Ninth Orbit | Evening classes | Learn the night sky
    | Six short evenings from your first constellation to the rings of Saturn.
    | education | telescope, astronomy | 3.80 | #5a3fa0 | Join the class`,
  ),
  brand(
    inside.coffee,
    `Kettlefinch Coffee | Subscriptions | Roasted Monday, yours Friday
    | Beans from small farms, through your letterbox as often as you like.
    | food | espresso, coffee beans | 4.20 | #1f6f68 | Try a first bag`,
  ),
  brand(
    inside.loaf,
    `Crumbwright | Starter kit | Your first sourdough, sorted
    | A lively starter, stone-ground flour and a recipe that forgives beginners.
    | food/baking, food/cooking | sourdough | 3.60 | #96581e | Order the kit`,
  ),
  brand(
    inside.sofa,
    `Oxbow Loom | Living room | The sofa you will keep
    | Solid oak, washable covers, and every part replaceable for twenty years.
    | home | sofa | 7.10 | #2f6f6a | Order swatches`,
  ),
  brand(
    inside.dog,
    `Waggleworth | Fresh bowls | Dinner worth sitting for
    | Fresh meals portioned for your dog’s age, size and appetite for mischief.
    | pets | dog food, puppy | 5.00 | #9a5420 | Build a plan`,
  ),
  brand(
    inside.cat,
    `Purrlow | Nap range | Approved by expert nappers
    | Wool beds that stay warm, wash well and beat the cardboard box. Usually.
    | pets/cats | cat bed, kitten | 3.90 | #5a55a8 | Choose a bed`,
  ),
  brand(
    inside.guitar,
    `Fretmoss | First songs | Play a whole song by Sunday
    | Ten-minute guitar lessons that listen as you play and wait for you.
    | arts/music, hobbies | guitar chords | 4.40 | #12494f | Start a lesson`,
  ),
  brand(
    thing.headphones,
    `Hushvale Audio | Model Two | Hear only what you came for
    | Sixty hours of quiet on one charge, with a battery you can swap yourself.
    | technology, arts/podcasts | headphones | 8.80 | #5b3df5 | Order a pair`,
  ),
  brand(
    thing.laptop,
    `Shipwren | Developers | Push, and it is live
    | A preview for every branch and a rollback for every Friday. Free for side projects.
    | technology/programming, technology/cloud, business | web hosting | 12.50 | #283360 | Start a project`,
  ),
  brand(
    thing.savings,
    `Acornwell | Round-ups | Small change, growing quietly
    | Round up what you spend and watch it add up. No fees, and no minimum.
    | finance, news/business | savings account | 10.40 | #1f6b52 | Open a pot`,
  ),
  brand(
    thing.gamepad,
    `Pixelmoth | Indie club | A new favourite every month
    | Three small, brilliant games picked for you, and yours to keep for good.
    | games | indie games | 4.70 | #6d2aa8 | Join the club`,
  ),
  brand(
    thing.trainer,
    `Stridelark | Daily trainer | Made for the slow miles too
    | A soft, light everyday running shoe. Run in it for 30 days before you decide.
    | sports, fashion/shoes | running shoes | 6.30 | #2346d8 | Find your size`,
  ),
  brand(
    thing.camera,
    `Grainfolk | Film cameras | Thirty-six chances, no undo
    | Restored film cameras with a year’s warranty and your first roll developed free.
    | hobbies/photography, shopping | film camera | 4.10 | #b23a4e | Pick a camera`,
  ),
  brand(
    thing.jumper,
    `Heddle & Hearth | Winter knits | One jumper, many winters
    | Knitted to order from traceable wool, and mended free for as long as you wear it.
    | fashion | wool jumper | 5.70 | #a33f2c | Choose a knit`,
  ),
  brand(
    thing.conversation,
    `Parlowe | Conversation | Speak from the first day
    | Fifteen minutes a day with a patient partner, in any of nineteen languages.
    | education/languages, travel | learn spanish | 5.20 | #226bb0 | Have a first chat`,
  ),
  brand(
    thing.padlock,
    `Latchfern | Family plan | One key for every door
    | A password manager simple enough for the whole family, encrypted on your device.
    | | | 2.90 | #0f5560 | Try it free`,
  ),
  brand(
    inside.books,
    `Inkmarrow Books | Reading club | Your next late night
    | Tell a bookseller three books you loved, and get a fourth in the post.
    | | | 2.40 | #3d2f5b | Get a book`,
  ),
  brand(
    inside.noodles,
    `Slurpwell | Weeknight kits | Proper noodles in ten minutes
    | Slow broth, fresh noodles and all the toppings, ready when you get home.
    | | | 2.60 | #b92d35 | Order a kit`,
  ),
  brand(
    outside.meadow,
    `Humblebloom | Seed packs | Sow a meadow on a windowsill
    | Native wildflower seeds for pots, verges and forgotten corners. Bees included, later.
    | | | 2.20 | #2f7548 | Get the seeds`,
  ),
];
