-- One page of an audit index, with the events that its entries point to. Erased ones are passed over.
-- Long messages end a page early, so that neither Redis nor its reader is held up.
local MAX_BYTES = 128 * 1024
local index = args.notable and key(KEY_AUDIT, 'notable') or key(KEY_AUDIT)
local entries = args.newest_first and call('XREVRANGE', index, args.to, args.from, 'COUNT', args.count)
  or call('XRANGE', index, args.from, args.to, 'COUNT', args.count)
local owners, runs, bytes = {}, {}, 0
for position, entry in ipairs(entries) do
  local no, seq, count = entry[2][2], tonumber(entry[2][4]), tonumber(entry[2][6])
  if owners[no] == nil then
    local customer = call('HGET', key('owners'), no)
    owners[no] = customer and load(customer) or false
  end
  local c = owners[no]
  runs[position] = { position = entry[1] }
  if c and seq >= c.first then
    local stored = call('LRANGE', key(KEY_LOG, c.customer), seq - c.first, seq - c.first + count - 1)
    runs[position] = { position = entry[1], customer = c.customer ~= SHOP and c.customer or nil, seq = seq, stored = stored }
    for _, event in ipairs(stored) do bytes = bytes + #event end
  end
  if bytes > MAX_BYTES then break end
end
return reply({ runs = runs, is_last = #runs == #entries and #entries < args.count })
