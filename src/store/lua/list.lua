-- A page of conversations, newest first, from the narrowest index that the filter allows.
-- The scan is bounded, so a page may be short and still have a next one.
local PAGE, MOST_SCANNED = 30, 300
local indexes = {}
if args.state == 'flagged' then
  indexes = { key('flagged') }
elseif args.state == 'paused' or args.state == 'blocked' then
  indexes = { key(args.state) }
elseif args.day then
  indexes = { key('active', args.day) }
else
  for index, channel in ipairs(args.channels) do indexes[index] = key('recent', channel) end
end

-- A pause that lapses stays in its index.
local oldest = args.state == 'paused' and string.format('%d', (now - PAUSE - MINUTE) * 1000) or '-inf'
local candidates = {}
for _, index in ipairs(indexes) do
  local found = call('ZRANGE', index, args.before and '(' .. args.before or '+inf', oldest, 'BYSCORE', 'REV',
    'LIMIT', 0, MOST_SCANNED + 1, 'WITHSCORES')
  for at = 1, #found, 2 do candidates[#candidates + 1] = { no = found[at], score = tonumber(found[at + 1]) } end
end
table.sort(candidates, function(a, b) return a.score > b.score end)

local function fits(c)
  local states = { flagged = next(c.flags), paused = is_paused(c), blocked = c.blocked }
  states.bot = not (states.flagged or states.paused or states.blocked)
  return (not args.state or states[args.state])
    and (#args.channels > 1 or channel_of(c.customer) == args.channels[1])
    and (not args.day or call('ZSCORE', key('active', args.day), c.no))
end

local page = {}
for position, candidate in ipairs(candidates) do
  local c = load_numbered(candidate.no)
  if c and fits(c) then page[#page + 1] = summary(c) end
  if (#page == PAGE or position == MOST_SCANNED) and candidates[position + 1] then
    return reply({ conversations = page, next = string.format('%d', candidate.score) })
  end
end
return reply({ conversations = page })
