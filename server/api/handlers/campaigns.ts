// Reading campaigns and ads. A book holds only what the caller may see.
import { decodeCreative } from '../../../protocol/creative.ts';
import { Refusal } from '../../../protocol/errors.ts';
import { campaignsWithAds, loadBook, requireAd, requireCampaign } from '../../campaigns/book.ts';
import { campaignFileOf } from '../../campaigns/cells.ts';
import { reviewAds } from '../../campaigns/review.ts';
import { viewerOf } from '../../campaigns/views.ts';
import { creativeOfAd } from '../../store/ads.ts';
import { nameKey } from '../../store/ids.ts';
import { knownTopics } from '../../taxonomy/topics.ts';
import { type Handlers, paged, scopeOf } from '../call.ts';

export const campaignHandlers = {
  async listCampaigns(call) {
    const { context, input } = call;
    const book = await loadBook(context.store, await scopeOf(call));
    const search = nameKey(input.search ?? '');
    const found = campaignsWithAds(book).filter(({ campaign: { name, advertiser } }) =>
      nameKey(`${book.advertisers.get(advertiser)?.name} ${name}`).includes(search),
    );
    const viewer = await viewerOf(context, book);
    return {
      total: found.length,
      items: paged(found, input).map(({ campaign, ads }) => viewer.campaign(campaign, ads)),
    };
  },

  async getCampaign({ context, caller, input }) {
    const book = await loadBook(context.store, caller.scope);
    const ads = book.ads.filter(({ campaign }) => campaign === input.id);
    return (await viewerOf(context, book)).campaign(requireCampaign(book, input.id), ads);
  },

  async listAds(call) {
    const { context, input } = call;
    const book = await loadBook(context.store, await scopeOf(call));
    const campaign = input.campaign && requireCampaign(book, input.campaign).id;
    const found = book.ads
      .filter(
        (ad) =>
          ad.campaign === (campaign ?? ad.campaign) && ad.review === (input.review ?? ad.review),
      )
      .sort((a, b) =>
        a.campaign + a.content.text.headline + a.id < b.campaign + b.content.text.headline + b.id
          ? -1
          : 1,
      );
    return {
      total: found.length,
      items: paged(found, input).map((await viewerOf(context, book)).ad),
    };
  },

  async exportAds(call) {
    const book = await loadBook(call.context.store, await scopeOf(call));
    const only = call.input.campaign && requireCampaign(book, call.input.campaign);
    const campaigns = campaignsWithAds(book).filter(({ campaign }) => !only || campaign === only);
    return { name: 'campaigns.csv', bytes: campaignFileOf(campaigns) };
  },

  async getAd({ context, caller, input }) {
    const book = await loadBook(context.store, caller.scope);
    return (await viewerOf(context, book)).ad(requireAd(book, input.id));
  },

  async getAdImage({ context: { store }, caller, input, response }) {
    const bytes = await creativeOfAd(store, input.id, caller.scope);
    const image = bytes && decodeCreative(bytes).image;
    if (!image) throw new Refusal('not_found', `there is no ad ${input.id} with an image`);
    if (input.stamp) response.set('Cache-Control', 'private, max-age=3600');
    return { bytes: image };
  },

  listTopics: ({ context }) => knownTopics(context.store),

  reviewAds: ({ context, caller, input }) => reviewAds(context, caller.actor, input),
} satisfies Partial<Handlers>;
