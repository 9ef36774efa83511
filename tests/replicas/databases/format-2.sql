-- A dump of the database after `artflame copy` of tests/http/data-directories/format-3.
CREATE TABLE alerts (
    number bigint NOT NULL,
    project text NOT NULL COLLATE pg_catalog."C",
    branch text NOT NULL COLLATE pg_catalog."C",
    build_name text NOT NULL COLLATE pg_catalog."C",
    raised_at_ms bigint NOT NULL,
    is_delivered integer NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE artflame_formats (
    version integer NOT NULL
);
CREATE TABLE blobs (
    name text NOT NULL COLLATE pg_catalog."C",
    id text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    reserved_at timestamp with time zone NOT NULL
);
CREATE TABLE budgets (
    id text NOT NULL COLLATE pg_catalog."C",
    budget text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    branch text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL COLLATE pg_catalog."C",
    created_at_ms bigint NOT NULL
);
CREATE TABLE builds (
    number bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    branch text NOT NULL COLLATE pg_catalog."C",
    recorded_at_ms bigint NOT NULL,
    tie_break bigint NOT NULL
);
CREATE TABLE conditions (
    number bigint NOT NULL,
    description text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE deliveries (
    alert bigint NOT NULL,
    webhook text NOT NULL COLLATE pg_catalog."C",
    attempts integer NOT NULL,
    due_at_ms bigint NOT NULL
);
CREATE TABLE ended_sessions (
    id text NOT NULL COLLATE pg_catalog."C",
    expires_at_s bigint NOT NULL
);
CREATE TABLE exceeded_budgets (
    budget text NOT NULL COLLATE pg_catalog."C",
    series text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    branch text NOT NULL COLLATE pg_catalog."C",
    build_name text NOT NULL COLLATE pg_catalog."C",
    step_build_name text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE files (
    id text NOT NULL COLLATE pg_catalog."C",
    sequence bigint NOT NULL,
    uploaded_at_ms bigint NOT NULL,
    size_bytes bigint NOT NULL,
    summary json NOT NULL,
    title text COLLATE pg_catalog."C",
    file_name text COLLATE pg_catalog."C",
    app text COLLATE pg_catalog."C",
    pinned integer DEFAULT 0 NOT NULL,
    mapping_id text COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    link_salt text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    recorded_at_ms bigint DEFAULT 0 NOT NULL,
    is_dated integer DEFAULT 0 NOT NULL,
    matched_mapping_id text COLLATE pg_catalog."C",
    summary_version integer DEFAULT 1 NOT NULL,
    search_text text COLLATE pg_catalog."C",
    results_id text COLLATE pg_catalog."C",
    measure_after_ms bigint,
    other_labels text COLLATE pg_catalog."C"
);
CREATE TABLE holds (
    file_id text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    until_ms bigint NOT NULL
);
CREATE TABLE labels (
    file_id text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE links (
    id text NOT NULL COLLATE pg_catalog."C",
    trace_id text COLLATE pg_catalog."C",
    created_at_ms bigint NOT NULL,
    expires_at_s bigint NOT NULL,
    details json NOT NULL
);
CREATE TABLE mapping_labels (
    file_id text NOT NULL COLLATE pg_catalog."C",
    set_number integer NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE measurements (
    source bigint NOT NULL,
    series bigint NOT NULL,
    conditions bigint NOT NULL,
    runs text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE points (
    series bigint NOT NULL,
    recorded_at_ms bigint NOT NULL,
    tie_break bigint NOT NULL,
    build bigint NOT NULL,
    conditions bigint NOT NULL,
    value text NOT NULL COLLATE pg_catalog."C",
    median text NOT NULL COLLATE pg_catalog."C",
    sources text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE secrets (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE series (
    number bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    project text NOT NULL COLLATE pg_catalog."C",
    branch text NOT NULL COLLATE pg_catalog."C",
    benchmark text NOT NULL COLLATE pg_catalog."C",
    metric text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL COLLATE pg_catalog."C",
    hardware text NOT NULL COLLATE pg_catalog."C",
    profiler text NOT NULL COLLATE pg_catalog."C",
    metric_rank integer NOT NULL,
    build_count bigint DEFAULT 0 NOT NULL,
    newest_at_ms bigint DEFAULT 0 NOT NULL,
    overdue_at_ms bigint DEFAULT 0 NOT NULL,
    attention integer DEFAULT 0 NOT NULL
);
CREATE TABLE source_labels (
    source bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE sources (
    number bigint NOT NULL,
    file_id text NOT NULL COLLATE pg_catalog."C",
    build bigint NOT NULL,
    recorded_at_ms bigint NOT NULL,
    benchmark text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL COLLATE pg_catalog."C",
    hardware text NOT NULL COLLATE pg_catalog."C",
    profiler text NOT NULL COLLATE pg_catalog."C",
    series_hash bigint NOT NULL,
    results_hash bigint NOT NULL
);
CREATE TABLE step_causes (
    step text NOT NULL COLLATE pg_catalog."C",
    traces_hash text NOT NULL COLLATE pg_catalog."C",
    trace_count integer NOT NULL,
    profiler text NOT NULL COLLATE pg_catalog."C",
    needs_all_threads integer NOT NULL,
    cause text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE steps (
    id text NOT NULL COLLATE pg_catalog."C",
    series bigint NOT NULL,
    build bigint NOT NULL,
    first_suspect bigint NOT NULL,
    last_suspect bigint NOT NULL,
    found_at bigint NOT NULL,
    recorded_at_ms bigint NOT NULL,
    found_at_ms bigint NOT NULL,
    found_tie_break bigint NOT NULL,
    level_before text NOT NULL COLLATE pg_catalog."C",
    level_after text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE triage (
    step text NOT NULL COLLATE pg_catalog."C",
    series text NOT NULL COLLATE pg_catalog."C",
    recorded_at_ms bigint NOT NULL,
    is_rise integer NOT NULL,
    status text NOT NULL COLLATE pg_catalog."C",
    comment text NOT NULL COLLATE pg_catalog."C",
    changed_at_ms bigint NOT NULL
);
INSERT INTO artflame_formats VALUES (1);
INSERT INTO artflame_formats VALUES (2);
INSERT INTO blobs VALUES ('ed15d52c747239d5d5657f33edcfd105-a3f0bd069be30b73', 'ed15d52c747239d5d5657f33edcfd105', 'live', '2026-12-29 18:07:45.659973+00');
INSERT INTO blobs VALUES ('c6ec6aefffc0021b64ab13170d84e094-9cb7d569e1bcf5b0', 'c6ec6aefffc0021b64ab13170d84e094', 'live', '2026-12-29 18:07:45.718862+00');
INSERT INTO blobs VALUES ('f1a5e0d0add68e9f492880b5dc2c8d63-349c1d5e37022ff5', 'f1a5e0d0add68e9f492880b5dc2c8d63', 'live', '2026-12-29 18:07:45.767405+00');
INSERT INTO blobs VALUES ('d11591e8368151b99a78f464c0a1e05a-f8da92ec90b319fd', 'd11591e8368151b99a78f464c0a1e05a', 'live', '2026-12-29 18:07:45.802512+00');
INSERT INTO blobs VALUES ('472e3e643b07bacff6de94a984fca7f6-6845bba237fd0855', '472e3e643b07bacff6de94a984fca7f6', 'live', '2026-12-29 18:07:45.835757+00');
INSERT INTO blobs VALUES ('0eb987f4968167239e15e96795b5b30d-fae128d7e1fc5dfa', '0eb987f4968167239e15e96795b5b30d', 'live', '2026-12-29 18:07:45.89188+00');
INSERT INTO blobs VALUES ('f3ac890266f3be489034647141cb7d4d-e5c13f559909cd45', 'f3ac890266f3be489034647141cb7d4d', 'live', '2026-12-29 18:07:45.927846+00');
INSERT INTO blobs VALUES ('444c1913b4476f0b0b6ecf5079df73ae-84d334ff4ba8c853', '444c1913b4476f0b0b6ecf5079df73ae', 'live', '2026-12-29 18:07:45.982265+00');
INSERT INTO blobs VALUES ('8c3d7dd4cab7e3d3e7b956893c15c5d6-993536fb8805673e', '8c3d7dd4cab7e3d3e7b956893c15c5d6', 'live', '2026-12-29 18:07:46.027656+00');
INSERT INTO blobs VALUES ('761956d1f8423d2838f619e62776e885-3659be5a007a2c67', '761956d1f8423d2838f619e62776e885', 'live', '2026-12-29 18:07:46.0752+00');
INSERT INTO blobs VALUES ('0e0a6e8917c990b31321e0ac2834434b-4e5eede34096601e', '0e0a6e8917c990b31321e0ac2834434b', 'live', '2026-12-29 18:07:46.112807+00');
INSERT INTO blobs VALUES ('e54027d0c36ed0ad102503a8a03ad913-0b4066c4bd5f8b27', 'e54027d0c36ed0ad102503a8a03ad913', 'live', '2026-12-29 18:07:46.168037+00');
INSERT INTO blobs VALUES ('827aa193065e1437eed84c577e73f5e3-96d13b0946734110', '827aa193065e1437eed84c577e73f5e3', 'live', '2026-12-29 18:07:46.212975+00');
INSERT INTO blobs VALUES ('e77a78158d1ac14bda17f64ae01102f1-47c35f745a92cf2e', 'e77a78158d1ac14bda17f64ae01102f1', 'live', '2026-12-29 18:07:46.251798+00');
INSERT INTO blobs VALUES ('092d9f76c744eade11c547b4f0ac79fc-04aa7588d285308f', '092d9f76c744eade11c547b4f0ac79fc', 'live', '2026-12-29 18:07:46.280621+00');
INSERT INTO blobs VALUES ('eccdcf64fcef50841d84fcb254b093e8-4f9e47f7f365e449', 'eccdcf64fcef50841d84fcb254b093e8', 'live', '2026-12-29 18:07:46.327344+00');
INSERT INTO blobs VALUES ('daa1de4135ed34fff08e3a4f7128ea14-b04d1f077c15f3e0', 'daa1de4135ed34fff08e3a4f7128ea14', 'live', '2026-12-29 18:07:46.385598+00');
INSERT INTO blobs VALUES ('eeb62012c02c75f233e1aeae2162c615-40772221b2a55aaf', 'eeb62012c02c75f233e1aeae2162c615', 'live', '2026-12-29 18:07:46.440231+00');
INSERT INTO budgets VALUES ('a44b61538949a9ce2ea3f9b972328f1f', 'cold:timeToInitialDisplayMs=350', '', 'main', '', 1798682828707);
INSERT INTO builds VALUES (1, '1', '', 'main', 1772334000000, 1);
INSERT INTO builds VALUES (2, '2', '', 'main', 1772420400000, 2);
INSERT INTO builds VALUES (3, '3', '', 'main', 1772506800000, 3);
INSERT INTO builds VALUES (4, '4', '', 'main', 1772593200000, 4);
INSERT INTO builds VALUES (5, '5', '', 'main', 1772679600000, 5);
INSERT INTO builds VALUES (6, '6', '', 'main', 1772766000000, 6);
INSERT INTO builds VALUES (7, '7', '', 'main', 1772852400000, 7);
INSERT INTO builds VALUES (8, '8', '', 'main', 1772938800000, 8);
INSERT INTO builds VALUES (9, '9', '', 'main', 1773025200000, 9);
INSERT INTO builds VALUES (10, '10', '', 'main', 1773111600000, 10);
INSERT INTO builds VALUES (11, '11', '', 'main', 1773198000000, 11);
INSERT INTO builds VALUES (12, '12', '', 'main', 1773284400000, 12);
INSERT INTO builds VALUES (13, '13', '', 'main', 1773370800000, 13);
INSERT INTO builds VALUES (14, '14', '', 'main', 1773457200000, 14);
INSERT INTO conditions VALUES (1, 'fingerprint=synthetic/shiba/shiba:14/1:user/release-keys
cpuLocked=false
sustainedPerformanceModeEnabled=false
warnings=none');
INSERT INTO ended_sessions VALUES ('3efe000dab18785ca3b61e9ca84bc5f1', 1801146644);
INSERT INTO exceeded_budgets VALUES ('a44b61538949a9ce2ea3f9b972328f1f', '1e43529d13b596327ee497d7c3deb003', '', 'main', '11', '');
INSERT INTO files VALUES ('f3ac890266f3be489034647141cb7d4d', 6, 1798567651703, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'c64a3ea629c666a4f356d8afe39fb0ba', 1772766000000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=6 commit=c6 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('ed15d52c747239d5d5657f33edcfd105', 1, 1798217215877, 212, '{}', NULL, 'mapping.txt', NULL, 0, NULL, 'mapping', '', 1798217215877, 0, NULL, 1, ' mapping.txt ', NULL, NULL, NULL);
INSERT INTO files VALUES ('472e3e643b07bacff6de94a984fca7f6', 4, 1798567651469, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', '44640fffdd3b8133b40339ac789bc135', 1772593200000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=4 commit=c4 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('c6ec6aefffc0021b64ab13170d84e094', 1, 1798567651108, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', '29d67eb95c472a662086f26e679c4fef', 1772334000000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=1 commit=c1 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('761956d1f8423d2838f619e62776e885', 9, 1798567651923, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'd56438ac3a24eca76c5b6e9bd6f4cf92', 1773025200000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=9 commit=c9 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('f1a5e0d0add68e9f492880b5dc2c8d63', 2, 1798567651231, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'd06f1324934ce7b55b6c46b40c65c2a1', 1772420400000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=2 commit=c2 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('0eb987f4968167239e15e96795b5b30d', 5, 1798567651579, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'b20483a8310bd2f31778fe5b6543a7eb', 1772679600000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=5 commit=c5 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('8c3d7dd4cab7e3d3e7b956893c15c5d6', 8, 1798567651837, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', '1e348218eef754a2b06cea87d6738716', 1772938800000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=8 commit=c8 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('d11591e8368151b99a78f464c0a1e05a', 3, 1798567651379, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'c3d5301f3299bf719c63cc39b2f4a3d5', 1772506800000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=3 commit=c3 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('444c1913b4476f0b0b6ecf5079df73ae', 7, 1798567651771, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', '23ff95a604f8457d8ab5b622fd3cc8aa', 1772852400000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=7 commit=c7 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('0e0a6e8917c990b31321e0ac2834434b', 10, 1798567651997, 640, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'd44c5f978294cf4daafebdba01e74985', 1773111600000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=10 commit=c10 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('e54027d0c36ed0ad102503a8a03ad913', 11, 1798567652071, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'e0227b58ca82cab2a8e7f9b7f1f44d23', 1773198000000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=11 commit=c11 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('827aa193065e1437eed84c577e73f5e3', 12, 1798567652133, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', '7113690be5ea5eeb01ece2b8a7a69b3a', 1773284400000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=12 commit=c12 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('eccdcf64fcef50841d84fcb254b093e8', 1, 1798217216285, 36, '{"kind":"profile","format":"text","container":null,"version":null,"total":{"methods":1,"hot":1,"startup":1,"post_startup":1,"classes":0,"classes_not_preloaded":0,"inline_caches":0,"inline_cache_kinds":{"empty":0,"monomorphic":0,"polymorphic":0,"megamorphic":0,"missing_types":0},"wildcard_rules":0},"code":[],"has_mapping":false,"warnings":[]}', 'Baseline', 'baseline-prof.txt', NULL, 0, 'ed15d52c747239d5d5657f33edcfd105', 'profile', '', 1798217216285, 0, NULL, 0, 'baseline baseline-prof.txt  synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('e77a78158d1ac14bda17f64ae01102f1', 13, 1798567652187, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', '63f1160668ff58985001234a5ccdb1b7', 1773370800000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=13 commit=c13 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('092d9f76c744eade11c547b4f0ac79fc', 14, 1798567652240, 642, '{"device":"Pixel 8","benchmark_count":1,"metric_count":1,"context":{"model":"Pixel 8","device":"shiba","sdk":"34","fingerprint":"synthetic/shiba/shiba:14/1:user/release-keys","cpuLocked":"false","sustainedPerformanceModeEnabled":"false","memTotalBytes":"8000000000"}}', NULL, 'benchmarkData.json', NULL, 0, NULL, 'results', 'e713fc16bd4608eb3f4571d54620340d', 1773457200000, 1, NULL, 8, ' benchmarkdata.json  branch=main build=14 commit=c14 synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('eeb62012c02c75f233e1aeae2162c615', 2, 1798567650942, 590, '{"layout":"simpleperf","mode":"sampled","duration_ns":1300000,"records":5,"thread_count":2,"app_packages":["com.example"]}', NULL, 'samples.trace', 'com.example.app', 0, NULL, 'trace', '7abc85ac3d064fad04408e12029f123e', 1798567650942, 0, NULL, 8, ' samples.trace com.example.app synthetic=true', NULL, NULL, NULL);
INSERT INTO files VALUES ('daa1de4135ed34fff08e3a4f7128ea14', 1, 1798217215886, 348, '{"layout":"regular","mode":"instrumented","duration_ns":9000000,"records":6,"thread_count":1,"app_packages":["com.example"]}', 'Kälte start', 'shrunk.trace', NULL, 1, 'ed15d52c747239d5d5657f33edcfd105', 'trace', '', 1798217215886, 0, NULL, 0, 'kälte start shrunk.trace  com.example build=release synthetic=true', NULL, NULL, NULL);
INSERT INTO labels VALUES ('c6ec6aefffc0021b64ab13170d84e094', 'branch', 'main');
INSERT INTO labels VALUES ('c6ec6aefffc0021b64ab13170d84e094', 'build', '1');
INSERT INTO labels VALUES ('c6ec6aefffc0021b64ab13170d84e094', 'commit', 'c1');
INSERT INTO labels VALUES ('c6ec6aefffc0021b64ab13170d84e094', 'synthetic', 'true');
INSERT INTO labels VALUES ('f1a5e0d0add68e9f492880b5dc2c8d63', 'branch', 'main');
INSERT INTO labels VALUES ('f1a5e0d0add68e9f492880b5dc2c8d63', 'build', '2');
INSERT INTO labels VALUES ('f1a5e0d0add68e9f492880b5dc2c8d63', 'commit', 'c2');
INSERT INTO labels VALUES ('f1a5e0d0add68e9f492880b5dc2c8d63', 'synthetic', 'true');
INSERT INTO labels VALUES ('d11591e8368151b99a78f464c0a1e05a', 'branch', 'main');
INSERT INTO labels VALUES ('d11591e8368151b99a78f464c0a1e05a', 'build', '3');
INSERT INTO labels VALUES ('d11591e8368151b99a78f464c0a1e05a', 'commit', 'c3');
INSERT INTO labels VALUES ('d11591e8368151b99a78f464c0a1e05a', 'synthetic', 'true');
INSERT INTO labels VALUES ('472e3e643b07bacff6de94a984fca7f6', 'branch', 'main');
INSERT INTO labels VALUES ('472e3e643b07bacff6de94a984fca7f6', 'build', '4');
INSERT INTO labels VALUES ('472e3e643b07bacff6de94a984fca7f6', 'commit', 'c4');
INSERT INTO labels VALUES ('472e3e643b07bacff6de94a984fca7f6', 'synthetic', 'true');
INSERT INTO labels VALUES ('0eb987f4968167239e15e96795b5b30d', 'branch', 'main');
INSERT INTO labels VALUES ('0eb987f4968167239e15e96795b5b30d', 'build', '5');
INSERT INTO labels VALUES ('0eb987f4968167239e15e96795b5b30d', 'commit', 'c5');
INSERT INTO labels VALUES ('0eb987f4968167239e15e96795b5b30d', 'synthetic', 'true');
INSERT INTO labels VALUES ('f3ac890266f3be489034647141cb7d4d', 'branch', 'main');
INSERT INTO labels VALUES ('f3ac890266f3be489034647141cb7d4d', 'build', '6');
INSERT INTO labels VALUES ('f3ac890266f3be489034647141cb7d4d', 'commit', 'c6');
INSERT INTO labels VALUES ('f3ac890266f3be489034647141cb7d4d', 'synthetic', 'true');
INSERT INTO labels VALUES ('444c1913b4476f0b0b6ecf5079df73ae', 'branch', 'main');
INSERT INTO labels VALUES ('444c1913b4476f0b0b6ecf5079df73ae', 'build', '7');
INSERT INTO labels VALUES ('444c1913b4476f0b0b6ecf5079df73ae', 'commit', 'c7');
INSERT INTO labels VALUES ('444c1913b4476f0b0b6ecf5079df73ae', 'synthetic', 'true');
INSERT INTO labels VALUES ('8c3d7dd4cab7e3d3e7b956893c15c5d6', 'branch', 'main');
INSERT INTO labels VALUES ('8c3d7dd4cab7e3d3e7b956893c15c5d6', 'build', '8');
INSERT INTO labels VALUES ('8c3d7dd4cab7e3d3e7b956893c15c5d6', 'commit', 'c8');
INSERT INTO labels VALUES ('8c3d7dd4cab7e3d3e7b956893c15c5d6', 'synthetic', 'true');
INSERT INTO labels VALUES ('761956d1f8423d2838f619e62776e885', 'branch', 'main');
INSERT INTO labels VALUES ('761956d1f8423d2838f619e62776e885', 'build', '9');
INSERT INTO labels VALUES ('761956d1f8423d2838f619e62776e885', 'commit', 'c9');
INSERT INTO labels VALUES ('761956d1f8423d2838f619e62776e885', 'synthetic', 'true');
INSERT INTO labels VALUES ('0e0a6e8917c990b31321e0ac2834434b', 'branch', 'main');
INSERT INTO labels VALUES ('0e0a6e8917c990b31321e0ac2834434b', 'build', '10');
INSERT INTO labels VALUES ('0e0a6e8917c990b31321e0ac2834434b', 'commit', 'c10');
INSERT INTO labels VALUES ('0e0a6e8917c990b31321e0ac2834434b', 'synthetic', 'true');
INSERT INTO labels VALUES ('e54027d0c36ed0ad102503a8a03ad913', 'branch', 'main');
INSERT INTO labels VALUES ('e54027d0c36ed0ad102503a8a03ad913', 'build', '11');
INSERT INTO labels VALUES ('e54027d0c36ed0ad102503a8a03ad913', 'commit', 'c11');
INSERT INTO labels VALUES ('e54027d0c36ed0ad102503a8a03ad913', 'synthetic', 'true');
INSERT INTO labels VALUES ('827aa193065e1437eed84c577e73f5e3', 'branch', 'main');
INSERT INTO labels VALUES ('827aa193065e1437eed84c577e73f5e3', 'build', '12');
INSERT INTO labels VALUES ('827aa193065e1437eed84c577e73f5e3', 'commit', 'c12');
INSERT INTO labels VALUES ('827aa193065e1437eed84c577e73f5e3', 'synthetic', 'true');
INSERT INTO labels VALUES ('e77a78158d1ac14bda17f64ae01102f1', 'branch', 'main');
INSERT INTO labels VALUES ('e77a78158d1ac14bda17f64ae01102f1', 'build', '13');
INSERT INTO labels VALUES ('e77a78158d1ac14bda17f64ae01102f1', 'commit', 'c13');
INSERT INTO labels VALUES ('e77a78158d1ac14bda17f64ae01102f1', 'synthetic', 'true');
INSERT INTO labels VALUES ('092d9f76c744eade11c547b4f0ac79fc', 'branch', 'main');
INSERT INTO labels VALUES ('092d9f76c744eade11c547b4f0ac79fc', 'build', '14');
INSERT INTO labels VALUES ('092d9f76c744eade11c547b4f0ac79fc', 'commit', 'c14');
INSERT INTO labels VALUES ('092d9f76c744eade11c547b4f0ac79fc', 'synthetic', 'true');
INSERT INTO labels VALUES ('eccdcf64fcef50841d84fcb254b093e8', 'synthetic', 'true');
INSERT INTO labels VALUES ('daa1de4135ed34fff08e3a4f7128ea14', 'build', 'release');
INSERT INTO labels VALUES ('daa1de4135ed34fff08e3a4f7128ea14', 'synthetic', 'true');
INSERT INTO labels VALUES ('eeb62012c02c75f233e1aeae2162c615', 'synthetic', 'true');
INSERT INTO measurements VALUES (1, 1, 1, '300,301,301.01');
INSERT INTO measurements VALUES (2, 1, 1, '301,302,302.02');
INSERT INTO measurements VALUES (3, 1, 1, '299,300,300.03');
INSERT INTO measurements VALUES (4, 1, 1, '300,301,301.04');
INSERT INTO measurements VALUES (5, 1, 1, '301,302,302.05');
INSERT INTO measurements VALUES (6, 1, 1, '299,300,300.06');
INSERT INTO measurements VALUES (7, 1, 1, '300,301,301.07');
INSERT INTO measurements VALUES (8, 1, 1, '301,302,302.08');
INSERT INTO measurements VALUES (9, 1, 1, '299,300,300.09');
INSERT INTO measurements VALUES (10, 1, 1, '300,301,301.1');
INSERT INTO measurements VALUES (11, 1, 1, '361,362,362.11');
INSERT INTO measurements VALUES (12, 1, 1, '359,360,360.12');
INSERT INTO measurements VALUES (13, 1, 1, '360,361,361.13');
INSERT INTO measurements VALUES (14, 1, 1, '361,362,362.14');
INSERT INTO points VALUES (1, 1772334000000, 1, 1, 1, '300.67', '301', '1');
INSERT INTO points VALUES (1, 1772420400000, 2, 2, 1, '301.67333333333335', '302', '2');
INSERT INTO points VALUES (1, 1772506800000, 3, 3, 1, '299.67666666666668', '300', '3');
INSERT INTO points VALUES (1, 1772593200000, 4, 4, 1, '300.68', '301', '4');
INSERT INTO points VALUES (1, 1772679600000, 5, 5, 1, '301.68333333333334', '302', '5');
INSERT INTO points VALUES (1, 1772766000000, 6, 6, 1, '299.68666666666667', '300', '6');
INSERT INTO points VALUES (1, 1772852400000, 7, 7, 1, '300.69', '301', '7');
INSERT INTO points VALUES (1, 1772938800000, 8, 8, 1, '301.69333333333333', '302', '8');
INSERT INTO points VALUES (1, 1773025200000, 9, 9, 1, '299.69666666666666', '300', '9');
INSERT INTO points VALUES (1, 1773111600000, 10, 10, 1, '300.7', '301', '10');
INSERT INTO points VALUES (1, 1773198000000, 11, 11, 1, '361.70333333333332', '362', '11');
INSERT INTO points VALUES (1, 1773284400000, 12, 12, 1, '359.70666666666665', '360', '12');
INSERT INTO points VALUES (1, 1773370800000, 13, 13, 1, '360.71', '361', '13');
INSERT INTO points VALUES (1, 1773457200000, 14, 14, 1, '361.71333333333331', '362', '14');
INSERT INTO secrets VALUES ('link_key', '7ef776a4d50f8cc5bcc9c4a7431858cb83e4dd864e4d3669e0dc5db94e6a2845');
INSERT INTO secrets VALUES ('session_key', '0fd0e46e67691b0dd9c9cedd6d30643d767af43c0d126fa8b6f3ea96c5c63068');
INSERT INTO series VALUES (1, '1e43529d13b596327ee497d7c3deb003', '', 'main', 'com.example.StartupBenchmark.cold', 'timeToInitialDisplayMs', 'ms', 'Pixel 8', 'Pixel 8
shiba
34', '', 0, 14, 1773457200000, 1773802800000, 2);
INSERT INTO source_labels VALUES (1, 'commit', 'c1');
INSERT INTO source_labels VALUES (1, 'synthetic', 'true');
INSERT INTO source_labels VALUES (2, 'commit', 'c2');
INSERT INTO source_labels VALUES (2, 'synthetic', 'true');
INSERT INTO source_labels VALUES (3, 'commit', 'c3');
INSERT INTO source_labels VALUES (3, 'synthetic', 'true');
INSERT INTO source_labels VALUES (4, 'commit', 'c4');
INSERT INTO source_labels VALUES (4, 'synthetic', 'true');
INSERT INTO source_labels VALUES (5, 'commit', 'c5');
INSERT INTO source_labels VALUES (5, 'synthetic', 'true');
INSERT INTO source_labels VALUES (6, 'commit', 'c6');
INSERT INTO source_labels VALUES (6, 'synthetic', 'true');
INSERT INTO source_labels VALUES (7, 'commit', 'c7');
INSERT INTO source_labels VALUES (7, 'synthetic', 'true');
INSERT INTO source_labels VALUES (8, 'commit', 'c8');
INSERT INTO source_labels VALUES (8, 'synthetic', 'true');
INSERT INTO source_labels VALUES (9, 'commit', 'c9');
INSERT INTO source_labels VALUES (9, 'synthetic', 'true');
INSERT INTO source_labels VALUES (10, 'commit', 'c10');
INSERT INTO source_labels VALUES (10, 'synthetic', 'true');
INSERT INTO source_labels VALUES (11, 'commit', 'c11');
INSERT INTO source_labels VALUES (11, 'synthetic', 'true');
INSERT INTO source_labels VALUES (12, 'commit', 'c12');
INSERT INTO source_labels VALUES (12, 'synthetic', 'true');
INSERT INTO source_labels VALUES (13, 'commit', 'c13');
INSERT INTO source_labels VALUES (13, 'synthetic', 'true');
INSERT INTO source_labels VALUES (14, 'commit', 'c14');
INSERT INTO source_labels VALUES (14, 'synthetic', 'true');
INSERT INTO sources VALUES (1, 'c6ec6aefffc0021b64ab13170d84e094', 1, 1772334000000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 2227451895093022331);
INSERT INTO sources VALUES (2, 'f1a5e0d0add68e9f492880b5dc2c8d63', 2, 1772420400000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 1382749576684651383);
INSERT INTO sources VALUES (3, 'd11591e8368151b99a78f464c0a1e05a', 3, 1772506800000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 69805528508334319);
INSERT INTO sources VALUES (4, '472e3e643b07bacff6de94a984fca7f6', 4, 1772593200000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 7558521332189031537);
INSERT INTO sources VALUES (5, '0eb987f4968167239e15e96795b5b30d', 5, 1772679600000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 8162092347917388033);
INSERT INTO sources VALUES (6, 'f3ac890266f3be489034647141cb7d4d', 6, 1772766000000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 5010213470006338233);
INSERT INTO sources VALUES (7, '444c1913b4476f0b0b6ecf5079df73ae', 7, 1772852400000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 7381485168836276103);
INSERT INTO sources VALUES (8, '8c3d7dd4cab7e3d3e7b956893c15c5d6', 8, 1772938800000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 7243135928061037657);
INSERT INTO sources VALUES (9, '761956d1f8423d2838f619e62776e885', 9, 1773025200000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 9113001108145745013);
INSERT INTO sources VALUES (10, '0e0a6e8917c990b31321e0ac2834434b', 10, 1773111600000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 42193388240740419);
INSERT INTO sources VALUES (11, 'e54027d0c36ed0ad102503a8a03ad913', 11, 1773198000000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 2740882918776089663);
INSERT INTO sources VALUES (12, '827aa193065e1437eed84c577e73f5e3', 12, 1773284400000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 1718414454143408275);
INSERT INTO sources VALUES (13, 'e77a78158d1ac14bda17f64ae01102f1', 13, 1773370800000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 966401635801838845);
INSERT INTO sources VALUES (14, '092d9f76c744eade11c547b4f0ac79fc', 14, 1773457200000, '', 'Pixel 8', 'Pixel 8
shiba
34', '', 1719861150632230039, 2514025600098965073);
INSERT INTO steps VALUES ('6854adf234835edcdf14f98a36815816', 1, 11, 11, 11, 14, 1773198000000, 1773457200000, 14, '300.68400544760294', '360.95737910664474');
INSERT INTO triage VALUES ('6854adf234835edcdf14f98a36815816', '1e43529d13b596327ee497d7c3deb003', 1773198000000, 1, 'expected', 'The new feed', 1798567652315);
ALTER TABLE ONLY alerts
    ADD CONSTRAINT alerts_build_name_project_branch_kind_key UNIQUE (build_name, project, branch, kind);
ALTER TABLE ONLY alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (number);
ALTER TABLE ONLY artflame_formats
    ADD CONSTRAINT artflame_formats_pkey PRIMARY KEY (version);
ALTER TABLE ONLY blobs
    ADD CONSTRAINT blobs_pkey PRIMARY KEY (name);
ALTER TABLE ONLY budgets
    ADD CONSTRAINT budgets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY builds
    ADD CONSTRAINT builds_name_project_branch_key UNIQUE (name, project, branch);
ALTER TABLE ONLY builds
    ADD CONSTRAINT builds_pkey PRIMARY KEY (number);
ALTER TABLE ONLY conditions
    ADD CONSTRAINT conditions_description_key UNIQUE (description);
ALTER TABLE ONLY conditions
    ADD CONSTRAINT conditions_pkey PRIMARY KEY (number);
ALTER TABLE ONLY deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (alert, webhook);
ALTER TABLE ONLY ended_sessions
    ADD CONSTRAINT ended_sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY exceeded_budgets
    ADD CONSTRAINT exceeded_budgets_pkey PRIMARY KEY (budget, series, build_name);
ALTER TABLE ONLY files
    ADD CONSTRAINT files_kind_sequence_key UNIQUE (kind, sequence);
ALTER TABLE ONLY files
    ADD CONSTRAINT files_pkey PRIMARY KEY (id);
ALTER TABLE ONLY holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (file_id, name);
ALTER TABLE ONLY labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (file_id, key);
ALTER TABLE ONLY links
    ADD CONSTRAINT links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY mapping_labels
    ADD CONSTRAINT mapping_labels_pkey PRIMARY KEY (file_id, set_number, key);
ALTER TABLE ONLY measurements
    ADD CONSTRAINT measurements_pkey PRIMARY KEY (series, source);
ALTER TABLE ONLY points
    ADD CONSTRAINT points_pkey PRIMARY KEY (series, recorded_at_ms, tie_break);
ALTER TABLE ONLY secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (name);
ALTER TABLE ONLY series
    ADD CONSTRAINT series_id_key UNIQUE (id);
ALTER TABLE ONLY series
    ADD CONSTRAINT series_pkey PRIMARY KEY (number);
ALTER TABLE ONLY source_labels
    ADD CONSTRAINT source_labels_pkey PRIMARY KEY (source, key);
ALTER TABLE ONLY sources
    ADD CONSTRAINT sources_file_id_build_device_key UNIQUE (file_id, build, device);
ALTER TABLE ONLY sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (number);
ALTER TABLE ONLY step_causes
    ADD CONSTRAINT step_causes_pkey PRIMARY KEY (step);
ALTER TABLE ONLY steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (id);
ALTER TABLE ONLY triage
    ADD CONSTRAINT triage_pkey PRIMARY KEY (step);
CREATE INDEX alerts_by_time ON alerts USING btree (raised_at_ms);
CREATE INDEX blobs_by_id ON blobs USING btree (id);
CREATE INDEX blobs_by_state ON blobs USING btree (state);
CREATE INDEX files_by_age ON files USING btree (uploaded_at_ms, sequence, size_bytes);
CREATE INDEX files_by_date ON files USING btree (kind, recorded_at_ms, sequence);
CREATE INDEX files_by_mapping ON files USING btree (mapping_id);
CREATE INDEX files_by_matched_mapping ON files USING btree (matched_mapping_id);
CREATE INDEX files_by_results ON files USING btree (results_id) WHERE (results_id IS NOT NULL);
CREATE INDEX labels_by_value ON labels USING btree (key, value);
CREATE INDEX links_by_expiry ON links USING btree (expires_at_s);
CREATE INDEX links_by_trace ON links USING btree (trace_id);
CREATE INDEX measurements_by_source ON measurements USING btree (source, series);
CREATE INDEX series_by_name ON series USING btree (benchmark, metric, device, project, branch);
CREATE INDEX source_labels_by_value ON source_labels USING btree (key, value);
CREATE INDEX sources_by_build ON sources USING btree (build, benchmark);
CREATE INDEX sources_by_results ON sources USING btree (results_hash);
CREATE INDEX step_causes_by_traces ON step_causes USING btree (traces_hash);
CREATE INDEX steps_by_series ON steps USING btree (series, found_at_ms);
CREATE INDEX steps_by_time ON steps USING btree (recorded_at_ms, build, series);
CREATE INDEX summaries_by_version ON files USING btree (summary_version, sequence DESC) WHERE (kind = 'trace'::text);
CREATE INDEX triage_by_series ON triage USING btree (series);
CREATE INDEX undated_files ON files USING btree (kind, recorded_at_ms) WHERE (is_dated = 0);
CREATE INDEX unmeasured_traces ON files USING btree (recorded_at_ms, sequence) WHERE (measure_after_ms IS NOT NULL);
ALTER TABLE ONLY files
    ADD CONSTRAINT files_mapping_id_fkey FOREIGN KEY (mapping_id) REFERENCES files(id);
ALTER TABLE ONLY files
    ADD CONSTRAINT files_matched_mapping_id_fkey FOREIGN KEY (matched_mapping_id) REFERENCES files(id);
ALTER TABLE ONLY holds
    ADD CONSTRAINT holds_file_id_fkey FOREIGN KEY (file_id) REFERENCES files(id) ON DELETE CASCADE;
ALTER TABLE ONLY labels
    ADD CONSTRAINT labels_trace_id_fkey FOREIGN KEY (file_id) REFERENCES files(id) ON DELETE CASCADE;
ALTER TABLE ONLY mapping_labels
    ADD CONSTRAINT mapping_labels_file_id_fkey FOREIGN KEY (file_id) REFERENCES files(id) ON DELETE CASCADE;
