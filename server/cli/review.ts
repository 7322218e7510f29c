import { Command } from 'commander';
import { printJson } from '../../host/process.ts';
import { printTable } from '../../host/terminal.ts';
import { type AdView, Verdicts } from '../../protocol/console/campaigns.ts';
import { parse } from '../../protocol/parse.ts';
import { plural } from '../../protocol/plural.ts';
import { loadBook, requireAd } from '../campaigns/book.ts';
import { reviewAds } from '../campaigns/review.ts';
import { stampOf } from '../campaigns/serving.ts';
import { viewerOf } from '../campaigns/views.ts';
import { COMMAND_LINE } from '../store/audit.ts';
import { dirOption, jsonOption, withNetwork } from './options.ts';

export function reviewCommand(): Command {
  const review = new Command('review').description(
    'approve or reject ads; the console shows their images too',
  );
  review
    .command('list')
    .description('list the ads that wait for a verdict')
    .addOption(dirOption())
    .addOption(jsonOption())
    .action(({ dir, json }: { dir: string; json?: boolean }) =>
      withNetwork(dir, async (context) => {
        const book = await loadBook(context.store);
        const ads = book.ads
          .filter((ad) => ad.review === 'pending')
          .map((await viewerOf(context, book)).ad);
        if (json) printJson({ ads });
        else if (ads.length === 0) console.log('No ad is waiting.');
        else printTable(ads.map(rowOf));
      }),
    );
  review
    .command('approve')
    .description('approve ads')
    .argument('[ids...]')
    .option('--all', 'every ad that waits')
    .addOption(dirOption())
    .action((ids: string[], { dir, all }: { dir: string; all?: boolean }, command: Command) => {
      if (ids.length > 0 === Boolean(all)) command.error('error: name ads by id, or give --all');
      return decide(dir, all ? null : ids, 'approved', '');
    });
  review
    .command('reject')
    .description('reject ads, and pull them if they show')
    .argument('<ids...>')
    .requiredOption('--reason <text>', 'what the advertiser is told')
    .addOption(dirOption())
    .action((ids: string[], { dir, reason }: { dir: string; reason: string }) =>
      decide(dir, ids, 'rejected', parse(Verdicts.shape.note, reason, 'the reason')),
    );
  return review;
}

function rowOf({ id, advertiser, cells }: AdView): Record<string, string> {
  const { headline = '', description = '', url = '', keywords = '', image = '' } = cells;
  return { id, advertiser: advertiser.name, headline, description, url, keywords, image };
}

/** With null for `ids`, decides every ad that waits. */
function decide(
  dir: string,
  ids: string[] | null,
  verdict: 'approved' | 'rejected',
  note: string,
): Promise<void> {
  return withNetwork(dir, async (context) => {
    const book = await loadBook(context.store);
    const chosen =
      ids?.map((id) => requireAd(book, id)) ??
      book.ads.filter(({ review }) => review === 'pending');
    const ads = chosen.map((ad) => ({ id: ad.id, stamp: stampOf(ad) }));
    await reviewAds(context, COMMAND_LINE, { ads, verdict, note });
    console.log(`${plural(ads.length, 'ad')} ${verdict}.`);
  });
}
