// The choice of an encoding, for a class list or a word list that is not Unicode.
import type { JSX } from "preact";
import { Choice } from "./fields";

const encodings = {
  "Windows-1252": "Western European",
  "Windows-1250": "Central European",
  "Windows-1257": "Baltic",
  "Windows-1251": "Cyrillic",
  "Windows-1253": "Greek",
  "Windows-1254": "Turkish",
  "Windows-1255": "Hebrew",
  "Windows-1256": "Arabic",
  GB18030: "Chinese",
  CP932: "Japanese",
  CP949: "Korean",
  Macintosh: "Western, from a Mac",
  "ISO-8859-2": "Central European, from Unix",
  "KOI8-R": "Russian, from Unix",
  "UTF-16LE": "Unicode without a mark",
};

/** The server's sentences name the commands' flag. */
export const withEncodingLabel = (text: string): string => text.replace(/give --encoding .*/, "choose its encoding.");

export function EncodingChoice({ onChange }: { onChange?: () => void }): JSX.Element {
  const others = Object.entries(encodings).map(([name, use]): [string, string] => [name, `${use} (${name})`]);
  return (
    <Choice label="Encoding" name="encoding" initial="" options={[["", "Unicode"], ...others]} onChange={onChange} />
  );
}
