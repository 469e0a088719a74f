-- A page of the review list, newest first. An item is only a pointer into a log, and comes with the events around it.
local BEFORE, AFTER = 24, 8
local items = {}
for _, id in ipairs(call('ZRANGE', key('review'), args.from, args.from + args.count - 1, 'REV')) do
  local no, seq = string.match(id, '(%d+)%.(%d+)')
  local c = load_numbered(no)
  if c and seq + 0 >= c.first then
    local first = math.max(seq - BEFORE, c.first)
    local stored = call('LRANGE', key('log', c.customer), first - c.first, seq + AFTER - c.first)
    items[#items + 1] = {
      id = id, conversation = summary(c), about = seq + 0, around = { customer = c.customer, seq = first, stored = stored },
    }
  else
    call('ZREM', key('review'), id)
  end
end
return reply({ items = items, total = call('ZCARD', key('review')) })
