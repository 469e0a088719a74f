-- For the assembled scripts that .ci/lint-lua checks.
std = 'lua51'
read_globals = { 'ARGV', 'KEYS', 'cjson', 'redis' }
max_line_length = 130
-- `a, b, c = value` is how the scripts set one field and clear others.
ignore = { '532' }
