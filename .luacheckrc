-- For the assembled scripts that .ci/lint-lua checks.
std = 'lua51'
read_globals = { 'ARGV', 'KEYS', 'cjson', 'redis' }
-- Lines grow when the shared constants are put in.
max_line_length = 170
-- `a, b, c = value` is how the scripts set one field and clear others.
ignore = { '532' }
