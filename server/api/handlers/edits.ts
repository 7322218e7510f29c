// Changing campaigns and ads. A form takes the same path as a file, so both obey the same rules.
import type { z } from 'zod';
import { toBase64 } from '../../../protocol/bytes.ts';
import type { Cells } from '../../../protocol/campaign-file.ts';
import type { ImageUpload, Outcome } from '../../../protocol/console/campaigns.ts';
import { decodeCreative } from '../../../protocol/creative.ts';
import type { Caller } from '../../accounts/sessions.ts';
import { applyPlan } from '../../campaigns/apply.ts';
import { loadBook, requireAd, requireCampaign } from '../../campaigns/book.ts';
import { adCells } from '../../campaigns/cells.ts';
import {
  type Checked,
  checkFile,
  checkTyped,
  refuseIfAny,
  type Submitter,
} from '../../campaigns/import.ts';
import { changesOf, countsOf } from '../../campaigns/summary.ts';
import type { Context } from '../../context.ts';
import type { Scope } from '../../store/advertisers.ts';
import { newId } from '../../store/ids.ts';
import { type Handlers, scopeOf } from '../call.ts';

type Upload = z.infer<typeof ImageUpload>;

interface Editing {
  context: Context;
  caller: Caller;
  input: { dryRun: boolean };
}

function submitter({ scope }: Caller, advertiser: Scope, images: Upload[]): Submitter {
  // Browsers send a file's name without its folder.
  const baseName = (name: string): string =>
    name.split(/[\\/]/).at(-1)?.normalize().toLowerCase() ?? '';
  const exact = new Map(images.map(({ name, data }) => [name, data]));
  const loose = new Map(images.map(({ name, data }) => [baseName(name), data]));
  return {
    advertiser: advertiser ?? undefined,
    byOperator: scope === null,
    async imageFile(name) {
      const data = exact.get(name) ?? loose.get(baseName(name));
      return data === undefined ? null : Buffer.from(data, 'base64');
    },
  };
}

async function conclude(
  { context, caller, input }: Editing,
  source: string,
  checked: Checked,
): Promise<Outcome> {
  const { format, book, plan, errors, warnings } = checked;
  if (!input.dryRun) {
    refuseIfAny(source, errors);
    await applyPlan(context, plan, { book, approve: false, actor: caller.actor, source });
  }
  const ads = plan.ads
    .filter(({ change }) => change)
    .slice(0, 12)
    .map(({ after }) => {
      const creative = plan.creatives.get(after.creative);
      const image = creative && decodeCreative(creative).image;
      return {
        id: after.id,
        campaign: after.campaign,
        cells: adCells(after),
        image: image ? toBase64(image) : null,
      };
    });
  return {
    saved: !input.dryRun,
    format,
    errors,
    warnings,
    ...countsOf(plan),
    changes: changesOf(plan).slice(0, 500),
    ads,
  };
}

async function saveAd(
  call: Editing,
  advertiser: Scope,
  cells: Cells,
  image?: Upload,
): Promise<Outcome> {
  const typed = { cells: image ? { ...cells, image: image.name } : cells };
  const from = submitter(call.caller, advertiser, image ? [image] : []);
  return conclude(call, 'a form', await checkTyped(call.context, typed, from));
}

export const editHandlers = {
  async importFile(call) {
    const { file, images, dates, defaults, corrections } = call.input;
    const read = {
      name: file.name,
      bytes: Buffer.from(file.data, 'base64'),
      dates,
      defaults,
      corrections,
    };
    const from = submitter(call.caller, await scopeOf(call), images);
    return conclude(call, file.name, await checkFile(call.context, read, from));
  },

  async createAd(call) {
    const { cells, image } = call.input;
    return saveAd(
      call,
      await scopeOf(call),
      { ...cells, ad_id: cells.ad_id?.trim() || newId() },
      image,
    );
  },

  async editAd(call) {
    const { id, cells, image } = call.input;
    const book = await loadBook(call.context.store, call.caller.scope);
    const { advertiser, campaign, key } = requireAd(book, id);
    return saveAd(
      call,
      advertiser,
      { ...cells, campaign: requireCampaign(book, campaign).name, ad_id: key },
      image,
    );
  },

  async editCampaign(call) {
    const { id, dryRun: _dryRun, ...cells } = call.input;
    const { name, advertiser } = requireCampaign(
      await loadBook(call.context.store, call.caller.scope),
      id,
    );
    const typed = { cells: { ...cells, campaign: name }, campaignOnly: true };
    return conclude(
      call,
      'a form',
      await checkTyped(call.context, typed, submitter(call.caller, advertiser, [])),
    );
  },
} satisfies Partial<Handlers>;
