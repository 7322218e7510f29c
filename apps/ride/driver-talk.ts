// The driver's side of the channel: from the rider's key to the last payment.
import { fromBase64, fromHex, toBase64 } from '../../protocol/bytes.ts';
import { offerOf } from '../../protocol/cash/payee.ts';
import { Refusal } from '../../protocol/errors.ts';
import { RiderMessage } from '../../protocol/ride/channel.ts';
import { billContext, hasSigned, openRecord, RECORD } from '../../protocol/ride/record.ts';
import { documentId, signBody } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import type { App } from './app.ts';
import type { DriverDeps } from './deps.ts';
import { type DriverState, endJob, type Job } from './driver-state.ts';
import { addRide, amendRide } from './history.ts';
import { checkHello, exchange, expect, HANDSHAKE_MS, hello, send, signHash } from './line.ts';
import { keyOf } from './tickets.ts';
import { quote } from './trip.ts';

export type DriverApp = App & Pick<DriverDeps, 'till'>;
type Deal = NonNullable<Job['deal']>;

const FEE_MS = 180_000;

export async function talk(app: DriverApp, state: DriverState, job: Job): Promise<boolean> {
  const patienceMs = !job.deal ? HANDSHAKE_MS : job.step === 'fee' ? FEE_MS : Infinity;
  const turn = await exchange(app, job.line, patienceMs, (message) =>
    hear(app, state, job, message),
  );
  if (typeof turn === 'string') return turn === 'heard';
  endJob(state, turn.over, turn.detail);
  return true;
}

async function hear(
  app: DriverApp,
  state: DriverState,
  job: Job,
  message: Uint8Array,
): Promise<void> {
  const { core } = app;
  const { line, step, deal } = job;

  if (step === 'key') {
    line.channel = toBase64(
      core.confirmChannel(fromBase64(job.secret), message, fromHex(line.pick)),
    );
    Object.assign(job, { step: 'greeting', secret: '' });
  } else if (!job.rider) {
    // Her plate and her cell are shown only to a certified rider.
    const said = expect(core, line, message, RiderMessage, 'hello');
    job.rider = (await checkHello(app, line, 'rider', said)).key;
    send(core, line, { ...hello(app, line, job.ticket), opening: job.opening });
    job.step = 'trip';
  } else if (!deal) {
    await agree(app, job, expect(core, line, message, RiderMessage, 'trip'));
  } else if (step === 'fee') {
    await takePayment(app, deal, expect(core, line, message, RiderMessage, 'fee').payment);
    send(core, line, { type: 'booked' });
    job.step = 'boarding';
  } else if (step === 'boarding') {
    const { signature } = expect(core, line, message, RiderMessage, 'boarded');
    if (!hasSigned(core, job.rider, 'boarded', deal.record, signature)) {
      throw new Refusal('bad_signature', 'the rider did not sign that she boarded');
    }
    await amendRide(app, deal.record, (ride) => Object.assign(ride, { boarded: signature }));
    job.step = 'riding';
  } else if (step === 'rest') {
    await takePayment(app, deal, expect(core, line, message, RiderMessage, 'rest').payment);
    await giveReceipt(app, state, job, deal);
  } else {
    throw new Refusal('bad_channel', 'the rider spoke out of turn');
  }
}

async function agree(
  app: DriverApp,
  job: Job,
  { pickup, destination, record }: Extract<RiderMessage, { type: 'trip' }>,
): Promise<void> {
  const { core, till } = app;
  const { ticket, line } = job;
  const trip = quote(await app.operator.service(), pickup, destination);
  const ours = signBody(core, RECORD, record.body, fromHex(ticket.certificateSecret));
  const theirs = record.signatures.filter(({ key }) => key === job.rider).slice(0, 1);
  const signed = { body: record.body, signatures: [...theirs, ours] };
  const { day } = openRecord(core, signed);
  // The exact text, so that the rider can hide no place or time in it.
  const driver = keyOf(app, ticket.certificateSecret);
  const fair = JSON.stringify({ version: 1, day, fare: trip.fare, rider: job.rider, driver });
  if (record.body !== fair || Math.abs(day - dayOf(app.now())) > 1) {
    throw new Refusal('bad_channel', "the rider's record is not that of this trip at the tariff");
  }

  await makeRoom(app, trip.fare);
  const id = documentId(core, record.body);
  const fee = await till.bill({ amount: trip.fee, context: billContext(id, 'fee') });
  const { fare, metres } = trip;
  await addRide(app, { id, record: signed, day, fare, metres, channel: line.channel ?? '' });
  send(core, line, { type: 'agreed', signature: ours.signature, bill: fee.bill });
  Object.assign(job, { step: 'fee', deal: { record: id, trip, bill: fee.id } });
}

/** A till that is too full refuses a bill, and the last one comes only when the ride is over. */
async function makeRoom({ till }: DriverApp, fare: number): Promise<void> {
  const fits = async (): Promise<boolean> => {
    const view = await till.view();
    return !view || view.undeposited + fare <= view.limit;
  };
  if (await fits()) return;
  await till.deposit();
  if (await fits()) return;
  throw new Refusal('over_limit', 'this fare does not fit in your till; raise its limit on /till/');
}

/** The till would also take, again, a payment that it had for an earlier bill. */
async function takePayment({ till, cash }: DriverApp, deal: Deal, payment: string): Promise<void> {
  if (offerOf(cash, payment).id !== deal.bill) {
    throw new Refusal('bad_channel', 'the payment is for another bill');
  }
  await till.accept(payment).catch(async () => {
    // The coins may be under keys that are newer than the till's copy.
    await (await till.directory()).refresh();
    await till.accept(payment);
  });
}

/** They have arrived. */
export async function finish(app: DriverApp, state: DriverState): Promise<void> {
  const { job } = state;
  if (job?.step !== 'riding' || !job.deal) return;
  const { deal } = job;
  const amount = deal.trip.fare - deal.trip.fee;
  if (amount === 0) return giveReceipt(app, state, job, deal);
  const { id, bill } = await app.till.bill({ amount, context: billContext(deal.record, 'rest') });
  send(app.core, job.line, { type: 'arrived', bill });
  deal.bill = id;
  job.step = 'rest';
}

async function giveReceipt(app: App, state: DriverState, job: Job, deal: Deal): Promise<void> {
  const receipt = signHash(app.core, job.ticket, 'receipt', deal.record);
  await amendRide(app, deal.record, (ride) => Object.assign(ride, { receipt }));
  send(app.core, job.line, { type: 'receipt', signature: receipt });
  endJob(state, 'paid');
}
