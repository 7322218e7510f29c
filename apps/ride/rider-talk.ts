// The rider's side of the channel: from the driver's key to her receipt.
import { fromBase64, fromHex, toBase64 } from '../../protocol/bytes.ts';
import { readBill } from '../../protocol/cash/payee.ts';
import { Refusal } from '../../protocol/errors.ts';
import { DriverMessage } from '../../protocol/ride/channel.ts';
import { billContext, hasSigned, openRecord, RECORD } from '../../protocol/ride/record.ts';
import type { Car } from '../../protocol/ride/tickets.ts';
import { documentId, signDocument } from '../../protocol/signed.ts';
import { dayOf } from '../../protocol/time.ts';
import type { App } from './app.ts';
import { addRide, amendRide } from './history.ts';
import { checkHello, exchange, expect, HANDSHAKE_MS, hello, send } from './line.ts';
import { type Attempt, endRequest, type Request, type RiderState } from './rider-state.ts';
import { keyOf } from './tickets.ts';

/** Until these are over nothing binds the rider, and she can turn to the next driver. */
const HANDSHAKE: Attempt['step'][] = ['calling', 'greeting', 'agreeing'];

export async function talk(
  app: App,
  state: RiderState,
  request: Request,
  attempt: Attempt,
): Promise<boolean> {
  const isHandshake = HANDSHAKE.includes(attempt.step);
  const turn = await exchange(app, attempt.line, isHandshake ? HANDSHAKE_MS : Infinity, (message) =>
    hear(app, state, request, attempt, message),
  );
  if (typeof turn === 'string') return turn === 'heard';
  if (isHandshake) {
    state.partings.push(attempt.line);
    request.attempt = null;
  } else {
    endRequest(state, turn.over, turn.detail);
  }
  return true;
}

async function hear(
  app: App,
  state: RiderState,
  request: Request,
  attempt: Attempt,
  message: Uint8Array,
): Promise<void> {
  const { core } = app;
  const { line, step, driver, record } = attempt;
  const { trip, ticket } = request;

  if (step === 'calling') {
    const revealed = core.revealChannel(fromBase64(attempt.secret), message, fromHex(line.pick));
    line.channel = toBase64(revealed.channel);
    line.outbox.push(toBase64(revealed.key));
    send(core, line, hello(app, line, ticket));
    Object.assign(attempt, { step: 'greeting', secret: '' });
  } else if (!driver || !record) {
    await greet(app, request, attempt, message);
  } else if (step === 'agreeing') {
    const { signature, bill } = expect(core, line, message, DriverMessage, 'agreed');
    const signatures = [...record.signed.signatures, { key: driver.key, signature }];
    const signed = { ...record.signed, signatures };
    const { day, fare } = openRecord(core, signed);
    attempt.due = checkBill(app, bill, driver.car, billContext(record.id, 'fee'), trip.fee);
    const kept = { channel: line.channel ?? '', car: driver.car, feeBill: bill };
    await addRide(app, { id: record.id, record: signed, day, fare, metres: trip.metres, ...kept });
    attempt.step = 'fee';
  } else if (step === 'booking') {
    expect(core, line, message, DriverMessage, 'booked');
    attempt.step = 'boarding';
  } else if (step === 'riding' && trip.fare > trip.fee) {
    const { bill } = expect(core, line, message, DriverMessage, 'arrived');
    const rest = trip.fare - trip.fee;
    attempt.due = checkBill(app, bill, driver.car, billContext(record.id, 'rest'), rest);
    attempt.step = 'rest';
  } else if (step === 'riding' || step === 'receipt') {
    const { signature } = expect(core, line, message, DriverMessage, 'receipt');
    if (!hasSigned(core, driver.key, 'receipt', record.id, signature)) {
      throw new Refusal('bad_signature', 'the driver did not sign the receipt');
    }
    await amendRide(app, record.id, (ride) => Object.assign(ride, { receipt: signature }));
    endRequest(state, 'paid');
  } else {
    throw new Refusal('bad_channel', 'the driver spoke out of turn');
  }
}

/** The trip is told only to a certified driver whose cell gives the distance that she replied with. */
async function greet(
  app: App,
  request: Request,
  attempt: Attempt,
  message: Uint8Array,
): Promise<void> {
  const { core } = app;
  const { line } = attempt;
  const { trip, ticket } = request;
  const said = expect(core, line, message, DriverMessage, 'hello');
  const { key, car } = await checkHello(app, line, 'driver', said);
  const { city } = await app.operator.service();
  const [secret, claim] = [fromBase64(request.secret), fromBase64(attempt.candidate.claim)];
  const cell = core.checkOpening(city, secret, claim, fromBase64(said.opening));

  const rider = keyOf(app, ticket.certificateSecret);
  const terms = { version: 1 as const, day: dayOf(app.now()), fare: trip.fare, rider, driver: key };
  const signed = signDocument(core, RECORD, terms, fromHex(ticket.certificateSecret));
  const { pickup, destination } = trip;
  send(core, line, { type: 'trip', pickup, destination, record: signed });
  attempt.driver = { key, car: car as Car, cell };
  attempt.record = { id: documentId(core, signed.body), signed };
  attempt.step = 'agreeing';
}

function checkBill(
  { cash }: App,
  bill: string,
  { payee }: Car,
  context: string,
  amount: number,
): Attempt['due'] {
  const read = readBill(cash, bill);
  if (read.payee === payee && read.context === context && read.amount === amount) {
    return { bill, amount };
  }
  throw new Refusal('bad_channel', "the driver's bill is not the one agreed");
}
