-- Moves every stored time ARGV[1] milliseconds into the past. A time is any number, in seconds or
-- milliseconds, within two years of now. Does nothing, and returns 0, while a key holds the text ARGV[2].
local call, by = redis.call, tonumber(ARGV[1])
local now = call('TIME')[1] * 1000

local function aged(digits)
  for _, unit in ipairs({ 1, 1000 }) do
    if math.abs(digits * unit - now) < 730 * 86400000 then return string.format('%d', digits - by / unit) end
  end
end

local function earlier(text) return (string.gsub(text, '%f[%w]%d+%f[%W]', aged)) end

local age = {}

function age.string(key) call('SET', key, earlier(call('GET', key)), 'KEEPTTL') end

function age.list(key)
  for index, item in ipairs(call('LRANGE', key, 0, -1)) do call('LSET', key, index - 1, earlier(item)) end
end

function age.hash(key)
  for _, field in ipairs(call('HKEYS', key)) do call('HSET', key, field, earlier(call('HGET', key, field))) end
end

function age.zset(key)
  for _, member in ipairs(call('ZRANGE', key, 0, -1)) do call('ZINCRBY', key, -by, member) end
end

function age.stream(key)
  local entries = call('XRANGE', key, '-', '+')
  call('DEL', key)
  for _, entry in ipairs(entries) do call('XADD', key, earlier(entry[1]), unpack(entry[2])) end
end

local keys = call('KEYS', '*')
for _, key in ipairs(keys) do
  if ARGV[2] and call('TYPE', key).ok == 'string' and string.find(call('GET', key), ARGV[2], 1, true) then return 0 end
end
for _, key in ipairs(keys) do
  age[call('TYPE', key).ok](key)
  local life = call('PTTL', key)
  if life > 0 then call('PEXPIRE', key, string.format('%d', life - by)) end
end
return 1
