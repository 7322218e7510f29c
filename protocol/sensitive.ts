// What is never learned or targeted: health, religion, politics, sexuality, hardship and children.
// The lists err towards leaving a page alone. They are English, with stems that other languages share.
import { phrasesOf } from './words.ts';

/** A final `*` stands for any ending. */
const TERMS = `
abortion*, addict*, adhd, allerg*, alzheimer*, antidepress*, anxiety, arthritis, asthma*, autis*,
bipolar, cancer*, chemotherap*, chronic, clinic*, contracept*, covid*, dementia, dental, dentist*,
depress*, diabet*, diagnos*, disabilit*, disabled, disease*, disorder*, doctor*, dosage, drug*,
epilep*, erectile, feminine hygiene, fertility, health*, hearing aid, hearing aids, hiv, hospital,
hospitals, illness*, infect*, infertil*, insomnia, ivf, medic*, menopaus*, menstrua*, mental,
migraine*, miscarriage*, obesity, oncolog*, overdose*, pain, patient*, pharma*, farmac*, apothe*,
pregnan*, prescription*, psychiatr*, psycholog*, psychotherap*, rehab*, self harm, side effects,
std, suicid*, surger*, symptom*, syndrome*, therap*, tumor*, tumour*, vaccin*, weight loss,
atheis*, baptis*, bible*, buddhis*, catholic*, christian*, church*, evangel*, gospel*, halal, hindu*,
islam*, jesus, jewish, judaism, koran, kosher, mormon*, mosque*, muslim*, prayer*, quran, ramadan,
religio*, scripture*, sermon*, sikh*, synagog*, theolog*, torah, worship*,
activis*, communis*, conservatives, democrat*, election*, labor union, labour party, liberals,
politi*, protest*, referendum*, republican*, socialis*, trade union, voter*, voting,
bdsm, bisexual*, dating, erotic*, escort, escorts, fetish*, gay, hentai, hookup*, lesbian*, lgbt*, lingerie,
nsfw, nude*, porn*, queer, sex, sexual*, sexy, transgender*, xxx,
abuse*, adoption, alcoholi*, asylum, bail, bankrupt*, bereave*, betting, cannabis, casino*,
credit repair, credit report, credit reporting, credit score, criminal record, custody, debt*,
deport*, divorce*, domestic violence, evict*, food bank, food stamps, foreclos*, funeral*, gambl*,
grief, homeless*, immigra*, layoff*, loan*, marijuana, pawn*, payday, poker, prison*, refugee*,
unemploy*, welfare,
babies, baby, child*, daycare, infant*, kid, kids, kindergarten*, newborn*, parenting, preschool*,
teen*, toddler*`
  .split(',')
  .map((term) => term.trim());

const WHOLE = new Set(TERMS.filter((term) => !term.endsWith('*')));
const STEMS = TERMS.filter((term) => term.endsWith('*')).map((term) => term.slice(0, -1));
const STARTS_WITH_STEM = new RegExp(`^(${STEMS.join('|')})`);

/** A host runs its words together, so the longer stems count anywhere in it. */
const IN_HOST = new RegExp(
  [...STEMS.filter((stem) => stem.length >= 5), 'porn', 'xxx', 'sex', 'lgbt', 'poker', 'dating']
    .concat('\\.(adult|bet|faith|gov|mil)(\\.[a-z]{2})?$', '(^|\\.)nhs\\.uk$')
    .join('|'),
);

export function isSensitiveText(text: string): boolean {
  // A health club is a gym.
  return phrasesOf(text.replace(/health.club/gi, 'gym')).some(
    (phrase) => WHOLE.has(phrase) || STARTS_WITH_STEM.test(phrase),
  );
}

/** By its name alone. Host tables list more. */
export function isSensitiveHost(host: string): boolean {
  return IN_HOST.test(host) || isSensitiveText(host);
}
