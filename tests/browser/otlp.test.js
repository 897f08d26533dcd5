// Has OpenTelemetry's own message classes decode the exports that otlp.bats names.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import generated from "@opentelemetry/otlp-transformer/build/src/generated/root.js";

const { ExportTraceServiceRequest: Request } = generated.opentelemetry.proto.collector.trace.v1;
const ID_SIZES = { traceId: 16, spanId: 8, parentSpanId: 8 };

// OTLP writes ids in hex, where protobuf's own JSON has base64.
function idsToBase64(key, value) {
  if (!(key in ID_SIZES)) return value;
  assert.match(value, new RegExp(`^(?!0+$)[0-9a-f]{${2 * ID_SIZES[key]}}$`));
  return Buffer.from(value, "hex").toString("base64");
}

for (const file of process.argv.slice(2)) {
  test(`${file} survives the binary encoding, so every key and type is OTLP's`, () => {
    const lines = readFileSync(file, "utf8").split("\n");
    assert.equal(lines.pop(), "");
    assert.ok(lines.length > 0);
    for (const line of lines) {
      const written = JSON.parse(line, idsToBase64);
      const decoded = Request.decode(Request.encode(Request.fromObject(written)).finish());
      assert.deepEqual(Request.toObject(decoded, { longs: String, bytes: String }), written);
    }
  });
}
