// Makes a placement for a new tab, and finds it again after Back or a reload.
import type { AdTerms } from '../../protocol/catalog.ts';
import { type Creative, decodeCreative } from '../../protocol/creative.ts';
import type { Card, Fact, TabOptions, TopicName } from '../api/tab.ts';
import { randomId } from '../random.ts';
import { Caps, PLACEMENTS, type Placement } from '../store/counting.ts';
import { CREATIVES, NETWORK, SHELF, type ShelfAd, STOCKED } from '../store/network.ts';
import type { Preferences } from '../store/preferences.ts';
import { append, load, loadBytes, save, update } from '../store/record.ts';
import type { Reader, Writer } from '../store/storage.ts';
import { type Fit, fitOf } from '../targeting/fit.ts';
import { loadTopics } from '../targeting/topics.ts';
import { loadViewer, type Viewer } from '../targeting/viewer.ts';
import { readAllowance } from './caps.ts';
import { chooseAd } from './choose.ts';
import { adState, mayShow } from './status.ts';

const MAX_PLACEMENTS = 100;

export async function place(
  writer: Writer,
  options: TabOptions,
  preferences: Preferences,
): Promise<Card | null> {
  const offer = await loadOffer(writer, options, preferences);
  if (!offer) return null;
  const allowance = await readAllowance(writer, options, preferences);
  const chosen = allowance.anyAd && chooseAd(offer.ads, offer.viewer, allowance, options);
  if (!chosen) return null;

  const { ad, fit } = chosen;
  const creative = await loadCreative(writer, ad.creative.sha256);
  if (!creative) {
    await discard(writer, ad.creative.sha256);
    return place(writer, options, preferences);
  }

  const topics = await loadTopics(writer);
  const named = (path: string): TopicName => ({
    path,
    name: topics.find((topic) => topic.path === path)?.name ?? path,
  });
  const placement: Placement = {
    id: randomId(options.random),
    label: { ad: ad.id, headline: creative.headline, advertiser: creative.advertiser },
    campaign: ad.campaign,
    advertiser: ad.advertiser,
    creative: ad.creative.sha256,
    host: new URL(creative.url).hostname,
    conversionUrl: ad.conversionUrl ?? null,
    caps: Caps.parse(ad.targeting),
    topics: (ad.targeting.topics ?? []).map(named),
    reason: fit.keyword !== null ? 'search' : fit.topic ? 'interest' : 'none',
    why: explain(ad, fit, offer.viewer, named),
    viewed: false,
    clicked: false,
  };
  await append(writer, PLACEMENTS, [placement], MAX_PLACEMENTS);
  return cardOf(placement, creative);
}

export async function resume(
  reader: Reader,
  options: TabOptions,
  preferences: Preferences,
  id: string,
): Promise<Card | null> {
  const placement = await findPlacement(reader, id);
  const offer = await loadOffer(reader, options, preferences);
  const ad = offer?.ads.find((item) => item.id === placement?.label.ad);
  if (!placement || !offer || !ad || !fitOf(ad, offer.viewer)) return null;
  const creative = await loadCreative(reader, placement.creative);
  return creative && cardOf(placement, creative);
}

export async function findPlacement(reader: Reader, id: string): Promise<Placement | undefined> {
  return (await load(reader, PLACEMENTS)).find((placement) => placement.id === id);
}

/** The stored ads that may show now, and to whom. Null if there is none. */
async function loadOffer(
  reader: Reader,
  options: TabOptions,
  preferences: Preferences,
): Promise<{ ads: ShelfAd[]; viewer: Viewer } | null> {
  const network = await load(reader, NETWORK);
  if (!network) return null;
  const now = options.now();
  const state = adState(preferences, network, now);
  const ads = (await load(reader, SHELF)).filter((ad) => mayShow(ad, state, network, now));
  if (ads.length === 0) return null;
  return { ads, viewer: await loadViewer(reader, options, preferences, network.country) };
}

async function loadCreative(reader: Reader, hash: string): Promise<Creative | null> {
  const bytes = await loadBytes(reader, CREATIVES + hash);
  try {
    return bytes && decodeCreative(bytes);
  } catch {
    return null;
  }
}

/** Takes a damaged creative off the shelf, so that the background may fetch it again. */
async function discard(writer: Writer, hash: string): Promise<void> {
  writer.delete(CREATIVES + hash);
  save(writer, STOCKED, null);
  await update(writer, SHELF, (ads) => ads.filter(({ creative }) => creative.sha256 !== hash));
}

function explain(
  { targeting, house }: AdTerms,
  { topic, keyword }: Fit,
  { country, languages }: Viewer,
  named: (path: string) => TopicName,
): Fact[] {
  const facts: Fact[] = [];
  if (keyword !== null) facts.push({ kind: 'search', keyword });
  if (topic) {
    const origin = topic.ticked ? 'ticked' : 'history';
    facts.push({ kind: 'topic', topic: named(topic.path), origin });
  }
  if (country && targeting.countries?.length) facts.push({ kind: 'country', country });
  const language = languages.find((code) => targeting.languages?.includes(code));
  if (language) facts.push({ kind: 'language', language });
  if (targeting.schedule?.length) facts.push({ kind: 'schedule' });
  if (house) facts.push({ kind: 'house' });
  return facts.length > 0 ? facts : [{ kind: 'everyone' }];
}

function cardOf(placement: Placement, creative: Creative): Card {
  const { id, label, host, reason, why, topics, viewed } = placement;
  const domain = host.replace(/^www\./, '');
  return { ...creative, placement: id, ad: label.ad, domain, reason, why, topics, viewed };
}
