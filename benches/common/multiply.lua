-- Adds one copy of the conversations in `seed:audit`, under new numbers and ids, to the layout of src/store.
-- ARGV: the key prefix, the copy's number, how many milliseconds older it is, and its date on the shop's clock.
local call, prefix, copy, by, date = redis.call, ARGV[1], ARGV[2], tonumber(ARGV[3]), ARGV[4]
local function key(name) return prefix .. name end
local function whole(number) return string.format('%d', number) end
local function earlier(text)
  return (string.gsub(text, '%f[%w]1%d%d%d%d%d%d%d%d%d%d%d%d%f[%W]', function(ms) return whole(ms - by) end))
end

local function clone(no)
  local original = call('HGET', key('owners'), no)
  if original == 'shop' then return false end
  local customer, new = original .. copy, call('INCR', key('serial'))
  local c = cjson.decode(earlier(call('GET', key('c:' .. original))))
  c.no = new
  call('SET', key('c:' .. customer), cjson.encode(c))
  call('HSET', key('owners'), new, customer)
  local events = call('LRANGE', key('log:' .. original), 0, -1)
  for index, event in ipairs(events) do events[index] = earlier(event) end
  call('RPUSH', key('log:' .. customer), unpack(events))

  local recent = key('recent:' .. string.match(customer, '^[^:]+'))
  local score = whole(call('ZSCORE', recent, no) - by * 1000)
  call('ZADD', recent, score, new)
  call('ZADD', key('active:' .. date), score, new)
  if call('ZSCORE', key('flagged'), no) then call('ZADD', key('flagged'), score, new) end
  if c.call then call('ZADD', key('review'), score, new .. '.' .. c.call) end
  call('COPY', key('ids:' .. no), key('ids:' .. new))
  if c.alias then call('HSET', key('aliases'), c.alias .. copy, customer) end
  call('COPY', key('terms:' .. no), key('terms:' .. new))
  for _, term in ipairs(call('HKEYS', key('terms:' .. no))) do call('ZADD', key('terms'), 0, term .. ' ' .. new) end
  return new
end

local numbers = {}
for _, index in ipairs({ 'audit', 'audit:notable' }) do
  for _, entry in ipairs(call('XRANGE', key('seed:' .. index), '-', '+')) do
    local fields = entry[2]
    if numbers[fields[2]] == nil then numbers[fields[2]] = clone(fields[2]) end
    fields[2] = numbers[fields[2]]
    if fields[2] then call('XADD', key(index), earlier(entry[1]), unpack(fields)) end
  end
end
local figures = call('HGETALL', key('seed:day'))
for at = 1, #figures, 2 do call('HINCRBYFLOAT', key('day:' .. date), figures[at], figures[at + 1]) end
