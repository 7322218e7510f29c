// Reads a QR code, or a loop of them, with the camera. No picture leaves the page.
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { decodeQR } from 'qr/decode.js';
import * as core from '#core/wasm-cash.js';
import { frameGatherer, type Gathered } from '../../../../apps/cash/frames.ts';
import { Notice } from '../controls.tsx';

const PAUSE_MS = 40;
const MAX_SIDE = 1080;

/** The code in the middle square of the picture, which is the part on screen. */
function readCode(video: HTMLVideoElement, canvas: HTMLCanvasElement): string | null {
  const { videoWidth: width, videoHeight: height } = video;
  const side = Math.min(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true });
  if (!context || side === 0) return null;
  const size = Math.min(side, MAX_SIDE);
  Object.assign(canvas, { width: size, height: size });
  context.drawImage(video, (width - side) / 2, (height - side) / 2, side, side, 0, 0, size, size);
  try {
    return decodeQR(context.getImageData(0, 0, size, size));
  } catch {
    return null;
  }
}

export function Scanner({ onText }: { onText(text: string): void }): VNode {
  const video = useRef<HTMLVideoElement>(null);
  const [progress, setProgress] = useState<Gathered>();
  const [fault, setFault] = useState<string>();

  useEffect(() => {
    let isOpen = true;
    async function scan(screen: HTMLVideoElement): Promise<void> {
      const wanted = { facingMode: 'environment', width: { ideal: 1920 }, height: { ideal: 1080 } };
      const stream = await navigator.mediaDevices.getUserMedia({ video: wanted });
      const [gather, canvas] = [frameGatherer(core), document.createElement('canvas')];
      screen.srcObject = stream;
      screen.scrollIntoView({ block: 'center' });
      try {
        for (; isOpen; await new Promise((resolve) => setTimeout(resolve, PAUSE_MS))) {
          const frame = readCode(screen, canvas);
          if (!frame) continue;
          const gathered = gather(frame);
          if (gathered.text) return onText(gathered.text);
          setProgress(gathered);
        }
      } finally {
        for (const track of stream.getTracks()) track.stop();
      }
    }
    if (video.current) scan(video.current).catch((error: Error) => setFault(error.message));
    return () => {
      isOpen = false;
    };
  }, []);

  if (fault)
    return <Notice tone="bad">The camera does not start ({fault}). Use text or a file.</Notice>;
  return (
    <>
      <video ref={video} class="cash-camera" autoplay muted playsInline aria-label="Camera" />
      <p class="muted cash-centre" role="status">
        {progress
          ? `Read ${progress.seen} of ${progress.count} parts. Hold still.`
          : 'Aim at the code.'}
      </p>
    </>
  );
}
