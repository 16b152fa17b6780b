-- expired is 1 once retention has deleted any of the month's periods.
CREATE TABLE IF NOT EXISTS tallywatch_closings (
  month {name} NOT NULL PRIMARY KEY,
  begin_us BIGINT NOT NULL,
  end_us BIGINT NOT NULL,
  zone {text} NOT NULL,
  issuer {text} NOT NULL,
  closed_us BIGINT NOT NULL,
  expired BIGINT NOT NULL
) {keyed table};

-- Written with their month's closing, and never changed or deleted.
CREATE TABLE IF NOT EXISTS tallywatch_statement_lines (
  month {name} NOT NULL,
  ordinal BIGINT NOT NULL,
  scope {name} NOT NULL,
  adjusts {text} NOT NULL,
  type {text} NOT NULL,
  unit {text} NOT NULL,
  currency {text} NOT NULL,
  qty {text} NOT NULL,
  exact_price {text} NOT NULL,
  amount {text} NOT NULL,
  PRIMARY KEY (month, ordinal)
) {keyed table};

-- What has been added to a closed period, so that the next correction bills only the rest.
CREATE TABLE IF NOT EXISTS tallywatch_adjustments (
  scope {name} NOT NULL,
  begin_us BIGINT NOT NULL,
  type {name} NOT NULL,
  unit {name} NOT NULL,
  currency {name} NOT NULL,
  qty {text} NOT NULL,
  price {text} NOT NULL,
  reason {text} NOT NULL,
  at_us BIGINT NOT NULL
) {table};

CREATE INDEX tallywatch_adjustments_by_scope ON tallywatch_adjustments (scope, begin_us);
