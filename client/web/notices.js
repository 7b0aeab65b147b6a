/*! Letterpile's page, under the MIT licence. It includes:
 * Preact, copyright 2015-present Jason Miller, under the MIT licence: https://github.com/preactjs/preact
 * Preact Signals, copyright 2022-present Preact Team, under the MIT licence: https://github.com/preactjs/signals
 * fflate, copyright 2026 Arjun Barrett, under the MIT licence: https://github.com/101arrowz/fflate
 * Protobuf-ES, copyright 2021-2026 Buf Technologies, Inc., under the Apache licence 2.0, with parts copyright 2008
 * Google Inc., under the BSD 3-clause licence: https://github.com/bufbuild/protobuf-es */
