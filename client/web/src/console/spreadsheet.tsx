// Saves a table for a spreadsheet. The server writes it, as it does for the commands' --csv.
import type { GetCsv } from "@proto/documents_pb";
import type { JSX } from "preact";
import { session } from "../net/session";
import { download } from "../parts/files";
import { ActionButton } from "./actions";

export function CsvButton(props: { label: string; name: string; subject: GetCsv["subject"] }): JSX.Element {
  const save = async (): Promise<void> => {
    // Where the browser's language writes 8,5 for 8.5, so does the file.
    const value = { subject: props.subject, decimalComma: (0.5).toLocaleString().includes(",") };
    download(`${props.name}.csv`, [(await session.ask({ case: "getCsv", value }, "csv")).file]);
  };
  return <ActionButton label={props.label} action={save} />;
}
