// `blindtab demo toll`: last month in a minute, and then this month for you to drive in.
import { createInterface } from 'node:readline';
import { printJson } from '../../host/process.ts';
import { printTable } from '../../host/terminal.ts';
import { decimalOf } from '../../protocol/money.ts';
import {
  monthName,
  monthOf,
  monthStart,
  type Suite,
  secondsOf,
} from '../../protocol/toll/terms.ts';
import { overviewOf } from '../../server/modules/toll/overview.ts';
import { driveMonth, endMonth } from './month.ts';
import { startTown } from './town.ts';

export interface TollDemoOptions {
  scheme: 'basic' | 'timed';
  suite: Suite;
  port?: number;
  once?: boolean;
  json?: boolean;
}

const DAY_PAUSE_MS = 800;

export async function runTollDemo(options: TollDemoOptions, signal: AbortSignal): Promise<void> {
  const { scheme, suite, port, once, json } = options;
  const say = json ? console.error : console.log;
  const month = monthOf(secondsOf(Date.now())) - 1;
  const town = await startTown({
    port,
    time: 1000 * monthStart(month),
    config: () => ({
      name: 'Demo Roads',
      toll: { enabled: true, scheme, suite, registration: 'open', billing: 'billed' },
    }),
  });
  try {
    say(`An operator and two gantries are running the ${scheme} scheme, in ${monthName(month)}.`);
    if (!once) say(`Watch it at ${town.operatorUrl}`);
    say('');
    const pauseMs = once ? 0 : DAY_PAUSE_MS;
    const drivers = await driveMonth(town, month, { say, pauseMs, signal });
    const report = (await overviewOf(town.toll)).months.find((one) => one.month === month);
    if (json) return printJson({ month: report, drivers });
    printTable(
      drivers.map(({ plate, bought, driven, refunded, toll, fines, cases }) => ({
        ...{ plate, bought, driven, refunded },
        toll: decimalOf(toll),
        fines: decimalOf(fines),
        'caught for': cases.join('; '),
      })),
    );
    say(
      `\nThe gantries heard ${report?.heard} tokens. The operator cannot tell whose the honest ones were.`,
    );
    if (once) return;

    town.setTime(Math.max(town.now(), Date.now()));
    say(`\nNow drive yourself, with any plate: ${town.driverUrl}`);
    say('Press Enter to end the month and open its refunds, or Ctrl-C to stop.');
    for await (const _ of createInterface({ input: process.stdin, signal })) {
      const current = monthOf(town.toll.seconds());
      await endMonth(town, current, signal);
      say(`${monthName(current)} is closed. Claim your refund on the page.`);
    }
    // With no terminal, the input ends at once.
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve));
  } finally {
    await town.stop();
  }
}
