-- A dump of the database after `artflame copy` of tests/http/data-directories/format-2.
CREATE TABLE artflame_formats (
    version integer NOT NULL
);
CREATE TABLE artifacts (
    id text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    uploaded_at_ms bigint NOT NULL,
    size_bytes bigint NOT NULL,
    summary json NOT NULL,
    file_name text COLLATE pg_catalog."C"
);
CREATE TABLE blobs (
    name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    reserved_at timestamp with time zone NOT NULL
);
CREATE TABLE labels (
    trace_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE secrets (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE traces (
    id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    uploaded_at_ms bigint NOT NULL,
    size_bytes bigint NOT NULL,
    summary json NOT NULL,
    title text COLLATE pg_catalog."C",
    file_name text COLLATE pg_catalog."C",
    app text COLLATE pg_catalog."C",
    pinned integer DEFAULT 0 NOT NULL,
    mapping_id text COLLATE pg_catalog."C"
);
INSERT INTO artflame_formats VALUES (1);
INSERT INTO artifacts VALUES ('ed15d52c747239d5d5657f33edcfd105', 'mapping', 1, 1798217215877, 212, '{}', 'mapping.txt');
INSERT INTO artifacts VALUES ('eccdcf64fcef50841d84fcb254b093e8', 'profile', 2, 1798217216285, 36, '{"kind":"profile","format":"text","container":null,"version":null,"total":{"methods":1,"hot":1,"startup":1,"post_startup":1,"classes":0,"classes_not_preloaded":0,"inline_caches":0,"inline_cache_kinds":{"empty":0,"monomorphic":0,"polymorphic":0,"megamorphic":0,"missing_types":0},"wildcard_rules":0},"code":[],"has_mapping":false,"warnings":[],"title":"Baseline","labels":{"synthetic":"true"},"mapping":"ed15d52c747239d5d5657f33edcfd105"}', 'baseline-prof.txt');
INSERT INTO blobs VALUES ('ed15d52c747239d5d5657f33edcfd105-8920067092862cea', 'ed15d52c747239d5d5657f33edcfd105', 'live', '2026-12-25 16:47:02.74731+00');
INSERT INTO blobs VALUES ('eccdcf64fcef50841d84fcb254b093e8-c835e1fd985f1cc4', 'eccdcf64fcef50841d84fcb254b093e8', 'live', '2026-12-25 16:47:02.77271+00');
INSERT INTO blobs VALUES ('daa1de4135ed34fff08e3a4f7128ea14-b4a77410d579a31c', 'daa1de4135ed34fff08e3a4f7128ea14', 'live', '2026-12-25 16:47:02.798171+00');
INSERT INTO blobs VALUES ('eeb62012c02c75f233e1aeae2162c615-d1fd5b70eeef720b', 'eeb62012c02c75f233e1aeae2162c615', 'live', '2026-12-25 16:47:02.830256+00');
INSERT INTO labels VALUES ('daa1de4135ed34fff08e3a4f7128ea14', 'build', 'release');
INSERT INTO labels VALUES ('daa1de4135ed34fff08e3a4f7128ea14', 'synthetic', 'true');
INSERT INTO labels VALUES ('eeb62012c02c75f233e1aeae2162c615', 'synthetic', 'true');
INSERT INTO secrets VALUES ('link_key', '7ef776a4d50f8cc5bcc9c4a7431858cb83e4dd864e4d3669e0dc5db94e6a2845');
INSERT INTO secrets VALUES ('session_key', '0fd0e46e67691b0dd9c9cedd6d30643d767af43c0d126fa8b6f3ea96c5c63068');
INSERT INTO traces VALUES ('daa1de4135ed34fff08e3a4f7128ea14', 1, 1798217215886, 348, '{"layout":"regular","mode":"instrumented","duration_ns":9000000,"records":6,"thread_count":1,"app_packages":["com.example"]}', 'Kälte start', 'shrunk.trace', NULL, 1, 'ed15d52c747239d5d5657f33edcfd105');
INSERT INTO traces VALUES ('eeb62012c02c75f233e1aeae2162c615', 2, 1798217216137, 590, '{"layout":"simpleperf","mode":"sampled","duration_ns":1300000,"records":5,"thread_count":2,"app_packages":["com.example"]}', NULL, 'samples.trace', 'com.example.app', 0, NULL);
ALTER TABLE ONLY artflame_formats
    ADD CONSTRAINT artflame_formats_pkey PRIMARY KEY (version);
ALTER TABLE ONLY artifacts
    ADD CONSTRAINT artifacts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY artifacts
    ADD CONSTRAINT artifacts_sequence_key UNIQUE (sequence);
ALTER TABLE ONLY blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (trace_id, key);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY traces
    ADD CONSTRAINT traces_pkey PRIMARY KEY (id);
ALTER TABLE ONLY traces
    ADD CONSTRAINT traces_sequence_key UNIQUE (sequence);
CREATE INDEX blobs_by_id ON blobs USING btree (id);
CREATE INDEX blobs_by_state ON blobs USING btree (state);
CREATE INDEX labels_by_value ON labels USING btree (key, value);
CREATE INDEX traces_by_age ON traces USING btree (uploaded_at_ms, sequence, size_bytes);
CREATE INDEX traces_by_mapping ON traces USING btree (mapping_id);
ALTER TABLE ONLY labels
    ADD CONSTRAINT labels_trace_id_fkey FOREIGN KEY (trace_id) REFERENCES traces(id) ON DELETE CASCADE;
ALTER TABLE ONLY traces
    ADD CONSTRAINT traces_mapping_id_fkey FOREIGN KEY (mapping_id) REFERENCES artifacts(id);
