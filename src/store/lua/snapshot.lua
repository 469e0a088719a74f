-- Every key of the shop at one instant. Redis does nothing else meanwhile, so what can be copied afterwards is left
-- out: a conversation's state says where its log ends and leads to its search terms, a stream only grows, and a
-- photo or voice note never changes.
local read = {
  string = function(name) return { call('GET', name) } end,
  hash = function(name) return call('HGETALL', name) end,
  zset = function(name) return call('ZRANGE', name, 0, -1, 'WITHSCORES') end,
  list = function(name) return call('LRANGE', name, 0, -1) end,
  stream = function(name) return { (call('XREVRANGE', name, '+', '-', 'COUNT', 1)[1] or { '0' })[1] } end,
}
local keys, customers, states, files = {}, {}, {}, {}
for _, name in ipairs(call('KEYS', KEYS[1] .. '*')) do
  local family = string.match(name, '^[^:]*', #KEYS[1] + 1)
  if family == KEY_FILE then
    -- It never changes. One that is to expire is not in use.
    if call('PEXPIRETIME', name) < 0 then files[#files + 1] = string.sub(name, #KEYS[1] + 1) end
  elseif family == KEY_STATE then
    customers[#customers + 1] = string.sub(name, #key(KEY_STATE, '') + 1)
    states[#states + 1] = call('GET', name)
  elseif family ~= KEY_LOG and family ~= KEY_TERMS and family ~= KEY_PHOTO and family ~= KEY_COPY then
    local kind, expires_at = call('TYPE', name).ok, call('PEXPIRETIME', name)
    if kind ~= 'none' then
      keys[#keys + 1] = {
        key = string.sub(name, #KEYS[1] + 1), kind = kind, values = read[kind](name),
        expires_at = expires_at > 0 and expires_at or nil,
      }
    end
  end
end
local function listed(values) return values[1] and values or nil end
return cjson.encode({ keys = listed(keys), customers = listed(customers), states = listed(states), files = listed(files) })
