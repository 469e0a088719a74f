-- Every key of the shop at one instant. Logs and streams are only appended to, so for them it is enough
-- to note where they begin and end; they are copied afterwards, without holding Redis up.
local read = {
  string = function(name) return { call('GET', name) } end,
  hash = function(name) return call('HGETALL', name) end,
  zset = function(name) return call('ZRANGE', name, 0, -1, 'WITHSCORES') end,
  list = function(name) return { tostring(call('LLEN', name)), string.match(call('LINDEX', name, 0), '^[^,]*,') } end,
  stream = function(name) return { (call('XREVRANGE', name, '+', '-', 'COUNT', 1)[1] or { '0' })[1] } end,
}
local keys = {}
for _, name in ipairs(call('KEYS', KEYS[1] .. '*')) do
  local kind, expires_at = call('TYPE', name).ok, call('PEXPIRETIME', name)
  if read[kind] then
    keys[#keys + 1] = {
      key = string.sub(name, #KEYS[1] + 1), kind = kind, values = read[kind](name),
      expires_at = expires_at > 0 and expires_at or nil,
    }
  end
end
return cjson.encode({ keys = keys })
