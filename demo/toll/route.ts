// The demo's one road: five kilometres up Manhattan, past two gantries.
import { readTrack } from '../../apps/toll/track.ts';
import { toUtf8 } from '../../protocol/bytes.ts';

/** Latitude, longitude and seconds from the start. */
const CORNERS = [
  [40.7291, -74.0106, 0],
  [40.7392, -74.0099, 100],
  [40.7427, -74.0089, 140],
  [40.7373, -73.9968, 260],
  [40.7497, -73.9877, 400],
  [40.7522, -73.9935, 460],
  [40.7571, -73.9899, 530],
] as const;

export const SAMPLE_TRACK = `<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="Blindtab" xmlns="http://www.topografix.com/GPX/1/1">
<trk><name>Commute</name><trkseg>
${CORNERS.map(([lat, lon, after]) => {
  const time = new Date(Date.UTC(2030, 0, 1, 8, 0, after)).toISOString();
  return `<trkpt lat="${lat}" lon="${lon}"><time>${time}</time></trkpt>`;
}).join('\n')}
</trkseg></trk>
</gpx>
`;

export const COMMUTE = readTrack(toUtf8(SAMPLE_TRACK), 'the commute');

/** `after` is when the commute passes it. */
export const SITES = [
  { name: 'west-street', after: 50, position: { lat: 40.73415, lon: -74.01025 } },
  { name: 'eighth-avenue', after: 495, position: { lat: 40.75465, lon: -73.9917 } },
] as const;
