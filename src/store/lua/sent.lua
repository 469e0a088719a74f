-- Records what became of a part. Its echo may have said so already.
local MOST_REFUSALS, MOST_PICTURE_REFUSALS, MOST_REWRITES = 12, 3, 6
local c, held, fresh = leased()
if args.unmarked then mark_as_ours(args.customer, args.unmarked) end
if not c then return outcome('lease_lost') end
local item = c.outbox[1]
local on = {}

function on.delivered()
  note_part_id(c, item, args.message_id)
  part_arrived(c, args.echoes_id and args.message_id or nil)
end

function on.unsent() item.sending = nil end

function on.unknown() await_echo(c, item, args.cause) end

function on.failed() part_failed(c, item, args.cause) end

function on.postponed()
  if args.holds_channel then
    call('SET', key('hold', channel_of(c.customer)), now + args.wait_ms, 'PX', args.wait_ms + 1)
  end
  retry_part(c, item, args.wait_ms, args.cause)
end

function on.refused()
  item.refusals = (item.refusals or 0) + 1
  local most = is_at_picture(item) and MOST_PICTURE_REFUSALS or MOST_REFUSALS
  if item.refusals >= most then on.failed() else on.postponed() end
end

function on.stale()
  if item.cancelled then return on.unsent() end
  -- Each rewrite costs a model call, so while the platform still takes none they grow rarer, and then stop.
  local rewrites = c.rewrites or 0
  if rewrites >= MOST_REWRITES then return close_reply(c, DELIVERY_FAILED, item.cause) end
  c.rewrites, c.retry_at = rewrites + 1, now + (2 ^ rewrites - 1) * STALE_AFTER
  take_back(c, DELIVERY_STALE)
end

-- Leaves a request for money out of its reply, with its picture. An answer that would begin with it is written afresh.
function on.not_due()
  if item.perishable and item.done == 0 then return on.stale() end
  local order = item.parts[item.done + 1].asks_for.order
  log_delivery(c, item, DELIVERY_NOT_DUE)
  repeat
    next_part(c, item)
    local part = item.parts[item.done + 1]
  until not (part and part.asks_for and part.asks_for.order == order)
end

-- A typed yes may quote the summary. Its echo may have closed the reply already.
if args.message_id and c.offer and tonumber(string.match(args.id, '%.(%d+)%.')) == c.offer.reply then
  c.offer.message_ids = { args.message_id, unpack(c.offer.message_ids or {}) }
end
-- A delivery is a fact whoever reports it: a holder that lost its lease still prevents a repeat.
if item and part_id(c, item) == args.id and fresh and (held or args.outcome == 'delivered') then on[args.outcome]() end
if held then return proceed(c) end
schedule(c)
save(c)
return outcome('lease_lost')
