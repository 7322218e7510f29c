// Between a wallet and the radio in its car. The radio has the time, as a GPS receiver does.
import { z } from 'zod';
import { FrameText, Position, Seconds } from './terms.ts';

const MAX_BROADCASTS = 600;

export const Broadcast = z.object({ time: Seconds, position: Position, frame: FrameText });
export type Broadcast = z.infer<typeof Broadcast>;

/** POST it to the transmitter's address.  */
export const Broadcasts = z.object({
  version: z.literal(1),
  broadcasts: z.array(Broadcast).max(MAX_BROADCASTS),
});

/** The answer to that, and to a GET. */
export const TransmitterStatus = z.object({
  version: z.literal(1),
  /** Milliseconds since 1970. */
  time: z.number(),
  /** Only on a simulated road, whose clock follows the frames: a GPX track past its gantries. */
  sampleTrack: z.string().optional(),
});
export type TransmitterStatus = z.infer<typeof TransmitterStatus>;
