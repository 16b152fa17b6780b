-- What the samples behind a rated period gave cause to doubt. A row leaves with its period.
CREATE TABLE IF NOT EXISTS tallywatch_doubts (
  scope {name} NOT NULL,
  begin_us BIGINT NOT NULL,
  end_us BIGINT NOT NULL,
  type {name} NOT NULL,
  kind {name} NOT NULL,
  series_count BIGINT NOT NULL,
  example {text} NOT NULL
) {table};

CREATE INDEX tallywatch_doubts_by_scope ON tallywatch_doubts (scope, begin_us);

-- How far work beside the rating has come, and who holds it.
CREATE TABLE IF NOT EXISTS tallywatch_marks (
  topic {name} NOT NULL,
  name {name} NOT NULL,
  body {text} NOT NULL,
  PRIMARY KEY (topic, name)
) {keyed table};
