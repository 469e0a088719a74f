-- A page of the review list, newest first. An item is only a pointer into a log, and comes with the events around it.
-- These reach back over a full inbox and the turns that read it, unless its messages are very long.
local BEFORE, AFTER, MAX_BYTES_EACH_WAY = 64, 24, 32 * 1024

-- The furthest seq from `seq` towards `limit` that keeps the events in between within the size.
local function reach(c, seq, limit, step)
  local bytes = 0
  while seq ~= limit and bytes < MAX_BYTES_EACH_WAY do
    seq = seq + step
    bytes = bytes + #read_event(c, seq)
  end
  return seq
end

local items = {}
for _, id in ipairs(call('ZRANGE', key(KEY_REVIEW), args.from, args.from + args.count - 1, 'REV')) do
  local no, seq = string.match(id, '(%d+)%.(%d+)')
  local c, about = load_numbered(no), tonumber(seq)
  if c and about >= c.first and about < c.next then
    local first = reach(c, about, math.max(about - BEFORE, c.first), -1)
    local last = reach(c, about, math.min(about + AFTER, c.next - 1), 1)
    local stored = call('LRANGE', key(KEY_LOG, c.customer), first - c.first, last - c.first)
    items[#items + 1] = {
      id = id, conversation = summary(c), about = about, around = { customer = c.customer, seq = first, stored = stored },
    }
  else
    call('ZREM', key(KEY_REVIEW), id)
  end
end
return reply({ items = items, total = call('ZCARD', key(KEY_REVIEW)) })
