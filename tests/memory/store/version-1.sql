PRAGMA journal_mode = WAL;
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE collections (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	uuid TEXT NOT NULL,
	owner TEXT NOT NULL,
	kind TEXT NOT NULL,
	name TEXT NOT NULL,
	created DATETIME NOT NULL,
	updated DATETIME NOT NULL,
	revision BIGINT NOT NULL,
	CONSTRAINT collections_uuid UNIQUE (uuid),
	CONSTRAINT collections_name UNIQUE (owner, kind, name)
);
INSERT INTO "collections" VALUES(1,'987f0289-c7ae-4185-a8e7-70a99e6fa087','local','memory','default','2027-01-02 20:17:36.649431','2027-01-02 20:17:37.438400',6);
INSERT INTO "collections" VALUES(2,'9baebd8b-808a-4f84-9bfe-fe7b769e1c28','team','glossary','terms','2027-01-02 20:17:37.462953','2027-01-02 20:17:37.462953',1);
CREATE TABLE directions (
	collection INTEGER NOT NULL,
	source TEXT NOT NULL,
	target TEXT NOT NULL,
	size BIGINT NOT NULL,
	PRIMARY KEY (collection, source, target),
	FOREIGN KEY(collection) REFERENCES collections (id)
);
INSERT INTO "directions" VALUES(1,'en','ja',4);
INSERT INTO "directions" VALUES(2,'zh','ja',1);
CREATE TABLE removals (
	collection INTEGER NOT NULL,
	revision BIGINT NOT NULL,
	unit BIGINT NOT NULL,
	PRIMARY KEY (collection, revision),
	FOREIGN KEY(collection) REFERENCES collections (id)
)
 WITHOUT ROWID

;
INSERT INTO "removals" VALUES(1,6,4);
CREATE TABLE unit_keys (
	collection INTEGER NOT NULL,
	"key" BIGINT NOT NULL,
	whole BOOLEAN NOT NULL,
	unit BIGINT NOT NULL,
	PRIMARY KEY (collection, "key", whole, unit)
)
 WITHOUT ROWID

;
INSERT INTO "unit_keys" VALUES(1,-2722125986495570447,0,1);
INSERT INTO "unit_keys" VALUES(1,1007704386978380277,1,1);
INSERT INTO "unit_keys" VALUES(1,1617065407630171736,1,1);
INSERT INTO "unit_keys" VALUES(1,-2382589509113852078,1,2);
INSERT INTO "unit_keys" VALUES(1,-2382589509113852078,1,3);
INSERT INTO "unit_keys" VALUES(1,-667855685865492173,0,5);
INSERT INTO "unit_keys" VALUES(1,2880526247319949077,0,5);
INSERT INTO "unit_keys" VALUES(1,5447417079536435020,1,5);
INSERT INTO "unit_keys" VALUES(2,8127218505975659802,1,1);
CREATE TABLE units (
	collection INTEGER NOT NULL,
	id BIGINT NOT NULL,
	source TEXT NOT NULL,
	target TEXT NOT NULL,
	text TEXT NOT NULL,
	translation TEXT NOT NULL,
	created DATETIME NOT NULL,
	PRIMARY KEY (collection, id),
	FOREIGN KEY(collection) REFERENCES collections (id)
);
INSERT INTO "units" VALUES(1,1,'en','ja','Copy 3 of these files to {path}.','3個を{path}へコピーします。','2027-01-02 20:17:36.649431');
INSERT INTO "units" VALUES(1,2,'en','ja','Quit','やめる','2027-01-02 20:17:36.680743');
INSERT INTO "units" VALUES(1,3,'en','ja','Quit','終了','2027-01-02 20:17:36.694560');
INSERT INTO "units" VALUES(1,5,'en','ja','Sit down. Wait here.','座る。ここで待つ。','2027-01-02 20:17:36.717913');
INSERT INTO "units" VALUES(2,1,'zh','ja','苹果','りんご','2027-01-02 20:17:37.462953');
CREATE INDEX unit_keys_unit ON unit_keys (collection, unit);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('collections',2);
COMMIT;
