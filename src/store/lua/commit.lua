-- Ends a turn: consumes the messages that it read and queues its reply, or discards the draft.
local c, held, fresh = leased()
if not held then return outcome('lease_lost') end
if not fresh then return proceed(c) end

local offer = args.offer
local makes_offer, withdrawn = offer.operation == 'make', offer.withdrawn
-- Staff may have decided the request that this turn takes back.
local is_open = not withdrawn or c.offer and c.offer.seq == withdrawn.request
  or filter(c.requests, function(seq) return seq == withdrawn.request end)[1]
local superseded = is_superseded(c, args.reads) or not is_open
record(c, args.entries, superseded)
-- A draft that used up the customer's budget goes out, since no other would follow it.
local yields = #c.inbox > #args.reads and usage_today(c).micro_usd < (args.yields_below_usd or 0) * 1e6
if superseded or yields then
  if not superseded then c.discarded = (c.discarded or 0) + 1 end
  append(c, { json = '{"event":"draft_discarded"}', notable = true })
  return proceed(c)
end

local reads = {}
for index = 1, #args.reads do
  reads[index] = table.remove(c.inbox, 1)
  remember(c, reads[index].seq)
end
local draft = args.reply
if offer.operation ~= 'keep' then c.offer = nil end
if makes_offer then c.offer = { seq = append(c, offer.entry), ticket = offer.ticket, is_order = offer.is_order } end
if withdrawn then
  append(c, withdrawn.entry)
  drop_request(c, withdrawn.request)
end
if offer.operation == 'confirm' then
  append(c, offer.entry)
  table.insert(c.requests, offer.request)
  c.flags[FLAG_REQUEST] = nil -- so that each request is alerted
end
record(c, args.effects)
if draft then
  queue_reply(c, draft.entry, {
    parts = draft.parts, reads = reads, perishable = draft.perishable or nil, asked_at = reads[1].at,
    introduces = not c.introduced or nil, shows_offer = makes_offer or nil,
  })
  c.introduced = true
  if c.offer then c.offer.eclipsed = nil end
end
c.memory, c.tries, c.discarded, c.retry_at, c.offer_lapsed = args.memory
c.memory_from = c.memory_from or c.history[1]
c.language = args.language
if args.saw_overflow then c.overflowed = nil end
if args.saw_lock_lifted then c.lock_lifted = nil end
return proceed(c)
