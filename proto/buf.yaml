version: v2
lint:
  use:
    - STANDARD
    - COMMENT_ENUM
    - COMMENT_ENUM_VALUE
    - COMMENT_MESSAGE
breaking:
  use:
    - FILE
    - WIRE_JSON
  # A request may go, with its upgrade step in CHANGELOG.md. WIRE_JSON sees that its number and name stay reserved.
  ignore_only:
    FIELD_NO_DELETE:
      - letterpile/v1/envelope.proto
    MESSAGE_NO_DELETE:
      - letterpile/v1/admin.proto
