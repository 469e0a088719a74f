-- Ends a turn: consumes the messages that it read and queues its reply, or discards the draft.
local c, held, fresh = leased()
if not held then return reply({}) end
if not fresh then return proceed(c) end

local moot = is_moot(c, args.reads)
record(c, args.entries, moot)
if moot or args.yields_to_burst and #c.inbox > #args.reads then
  append(c, { json = '{"event":"draft_discarded"}', notable = true })
  return proceed(c)
end

local reads = {}
for index = 1, #args.reads do
  reads[index] = table.remove(c.inbox, 1)
  remember(c, reads[index].seq)
end
local draft, offer = args.reply, args.offer
if offer then
  local seq = append(c, offer.entry)
  c.offer = offer.ticket and { seq = seq, ticket = offer.ticket }
end
if offer and offer.confirmed then
  table.insert(c.requests, offer.confirmed)
  c.flags.request = nil -- so that each request is alerted
end
record(c, args.effects)
if draft then
  queue_reply(c, draft.entry, {
    parts = draft.parts, reads = reads, perishable = draft.perishable or nil, asked_at = reads[1].at,
    introduces = not c.introduced or nil, shows_offer = offer and offer.ticket ~= nil or nil,
  })
  c.introduced = true
end
c.memory, c.tries, c.retry_at = args.memory
if args.saw_overflow then c.overflowed = nil end
return proceed(c)
