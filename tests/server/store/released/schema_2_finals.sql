-- Two more finals for schema_2.sql, of three deals each. The stopped one has played its first deal, and the running one
-- only its second.
INSERT INTO ladder_finals VALUES (2, 'key 2', X'0a0766696e616c2032100120032a040804180e320508d00f10324801',
  X'6400000066000000', X'020000000000000002010000000000000202000000000000', 1);
INSERT INTO ladder_final_pairs VALUES (2, 0, 1, 0, 2, 0, 0, 0, 0, 2, 10.0);
INSERT INTO ladder_finals VALUES (3, 'key 3', X'0a0766696e616c2033100120032a040804180e320508d00f10324801',
  X'6400000066000000', X'030000000000000003010000000000000302000000000000', 0);
INSERT INTO ladder_final_pairs VALUES (3, 0, 1, 1, 2, 0, 0, 0, 0, 2, 10.0);
