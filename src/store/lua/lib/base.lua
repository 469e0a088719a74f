-- Every script starts with this. Constants that no file here declares are in script/shared.rs.
-- KEYS[1] is the shop's key prefix, ARGV[1] the arguments as JSON and
-- ARGV[2] today's date on the shop's clock. cjson rounds long numbers, so ids are strings and events
-- stay opaque text. Times are milliseconds on Redis's clock, which all processes share.
local call = redis.call
local SECOND, MINUTE, HOUR, DAY = 1000, 60000, 3600000, 86400000
local clock = call('TIME')
local now = clock[1] * SECOND + math.floor(clock[2] / 1000)
local encode, decode, null, type, pairs, next = cjson.encode, cjson.decode, cjson.null, type, pairs, next

-- cjson's null is truthy, and it writes an empty list as {}. Both are better left out.
local function prune(object, drop_empty)
  for name, value in pairs(object) do
    if value == null then
      object[name] = nil
    elseif type(value) == 'table' then
      prune(value, drop_empty)
      if drop_empty and type(name) == 'string' and next(value) == nil then object[name] = nil end
    end
  end
  return object
end

local args = prune(decode(ARGV[1]))

local function reply(object) return encode(prune(object, true)) end

-- A reply that Rust reads as a variant of the script's enum.
local function outcome(name, fields)
  fields = fields or {}
  fields.outcome = name
  return reply(fields)
end

local function key(kind, name) return KEYS[1] .. kind .. (name and ':' .. name or '') end

-- For keys that outlive an erasure, and so cannot hold an id.
local function digest(text) return string.sub(redis.sha1hex(text), 1, 16) end

local function channel_of(customer) return string.match(customer, '^[^:]+') end

local function count_today(figure, amount) call('HINCRBY', key(KEY_DAY, ARGV[2]), figure, amount) end

local function filter(list, keep)
  local kept = {}
  for _, item in ipairs(list) do
    if keep(item) then kept[#kept + 1] = item end
  end
  return kept
end

-- A score that orders by time and never ties, so that it can mark the end of a page.
local stamps = 0
local function stamp()
  stamps = stamps + 1
  return clock[1] * 1000000 + clock[2] + stamps
end
