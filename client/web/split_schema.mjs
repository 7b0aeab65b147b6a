// An esbuild plugin that keeps the messages which a player never meets out of the main script. "@proto/envelope_pb"
// becomes the envelopes without them, and "@whole-envelope" is the envelopes as they were generated.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The files of the schema that only src/net/whole_schema.ts brings. */
const onDemand = ["admin", "corrections", "documents", "ladder", "project", "test_run", "worker"];

export function splitSchema(work, requireTool) {
  const { fromBinary, toBinary } = requireTool("@bufbuild/protobuf");
  const { FileDescriptorProtoSchema } = requireTool("@bufbuild/protobuf/wkt");
  const folder = join(work, "proto/letterpile/v1");
  const source = (name) => readFileSync(join(folder, `${name}_pb.ts`), "utf8");
  const encoded = (name) => source(name).match(/fileDesc\("([^"]*)"/)[1];
  const descriptor = (name) => fromBinary(FileDescriptorProtoSchema, Buffer.from(encoded(name), "base64"));

  function playersEnvelope() {
    const types = onDemand.map(descriptor).flatMap((file) => [...file.messageType, ...file.enumType]);
    const isLeftOut = (field) => types.some(({ name }) => field.typeName === `.letterpile.v1.${name}`);
    const envelope = descriptor("envelope");
    for (const message of envelope.messageType) {
      if (/^(Client|Server)Message$/.test(message.name)) message.field = message.field.filter((f) => !isLeftOut(f));
      assert.ok(!message.field.some(isLeftOut), `${message.name} needs a type that is loaded on demand`);
    }
    const file = `file_letterpile_v1_(${onDemand.join("|")})\\b`;
    return source("envelope")
      .replace(encoded("envelope"), Buffer.from(toBinary(FileDescriptorProtoSchema, envelope)).toString("base64"))
      .replace(new RegExp(`^import \\{ ${file}.*|${file}(, )?`, "gm"), "");
  }

  return {
    name: "split-schema",
    setup(build) {
      const module = (contents) => ({ contents, loader: "ts", resolveDir: folder });
      build.onResolve({ filter: /^@whole-envelope$/ }, ({ path }) => ({ namespace: "whole", path }));
      build.onLoad({ filter: /./, namespace: "whole" }, () => module(source("envelope")));
      build.onLoad({ filter: /envelope_pb\.ts$/, namespace: "file" }, () => module(playersEnvelope()));
    },
  };
}
