// A QR code, black on white in both themes. Its messages are not in the main script, so only parts that are loaded on
// demand import this.
import type { QrCode as Code } from "@proto/documents_pb";
import type { JSX } from "preact";
import { useAnswer } from "../hooks";
import { session } from "../net/session";
import "../net/whole_schema";

/** The blank border that the standard asks for, in modules. */
const quietZone = 4;

export const getQrCodes = async (links: string[]): Promise<Code[]> =>
  (await session.ask({ case: "getQrCodes", value: { links } }, "qrCodes")).codes;

export function QrPicture({ code: { width, modules }, label }: { code: Code; label: string }): JSX.Element {
  let path = "";
  for (let at = 0; at < width * width; at++) {
    const dark = ((modules[at >> 3] ?? 0) >> (at % 8)) & 1;
    if (dark) path += `M${quietZone + (at % width)} ${quietZone + Math.floor(at / width)}h1v1h-1z`;
  }
  const size = width + 2 * quietZone;
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label} shape-rendering="crispEdges">
      <rect width={size} height={size} fill="#fff" />
      <path d={path} fill="#000" />
    </svg>
  );
}

export function QrCode({ text, label }: { text: string; label: string }): JSX.Element {
  const [code] = useAnswer(() => getQrCodes([text]), text).value ?? [];
  // An empty square keeps its place meanwhile.
  return code ? <QrPicture code={code} label={label} /> : <svg class="qr" viewBox="0 0 1 1" aria-hidden />;
}
