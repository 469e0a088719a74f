-- Ends a turn: consumes the messages that it read and queues its reply, or discards the reply.
local c, held, fresh = leased()
if not held then return outcome('lease_lost') end
if not fresh then return proceed(c) end

local writes = {}
for _, update in ipairs(args.order_updates) do writes[#writes + 1] = prepare_update(update, c) end
local superseded = is_superseded(c, args.reads)
record(c, args.entries, superseded)
-- A reply that used up the customer's budget goes out, since no other would follow it.
local yields = #c.inbox > #args.reads and usage_today(c).micro_usd < (args.yields_below_usd or 0) * 1e6
-- A tap on the summary counts first, since this reply may replace the summary or contradict the tap.
local is_tapped = c.offer and filter({ unpack(c.inbox, #args.reads + 1) }, is_tap)[1]
-- Staff entered or confirmed an order meanwhile, which this reply would repeat or call dropped.
-- Or an order that the reply changes is no longer as it was read.
local is_outdated = args.reply and args.reply.summary and #open_orders_of(c.customer) > args.open_orders_seen
  or args.drops_draft and args.drops_draft ~= (c.offer or {}).seq
  or #writes < #args.order_updates
-- A turn begins with an empty outbox, so what waits there is newer than all that the model read. It goes out first,
-- and this answer could contradict it, as with an order's earlier status.
local is_overtaken = args.reply and args.reply.perishable and c.outbox[1]
if superseded or yields or is_tapped or is_outdated or is_overtaken then
  if not superseded then c.discarded = (c.discarded or 0) + 1 end
  append(c, { json = '{"event":"draft_discarded"}', notable = true })
  return proceed(c)
end

local reads = {}
for index = 1, #args.reads do
  reads[index] = table.remove(c.inbox, 1)
  remember(c, reads[index].seq)
end
record(c, args.effects)
for _, write in ipairs(writes) do write() end
if args.drops_draft then c.offer = nil end
if args.reply then
  queue_answer(c, args.reply, { reads = reads, perishable = args.reply.perishable or nil, asked_at = reads[1].at })
end
c.memory, c.tries, c.discarded, c.retry_at = args.memory
c.memory_from = c.memory_from or c.history[1]
c.language = args.language
if args.saw_overflow then c.overflowed = nil end
if args.saw_lock_lifted then c.lock_lifted = nil end
return proceed(c)
