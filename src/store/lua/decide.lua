-- Approves or declines a confirmed request, once, with all that follows from it.
-- A script does not roll back, so all that can refuse or fail comes before the first write.
local CHANGES_KEPT = 30 * DAY
local c = load(args.customer)
if not c or not filter(c.requests, function(seq) return seq == args.request end)[1] then
  return outcome('not_waiting')
end
local order = args.number and key('order', args.number)
-- The chat that a changed order belongs to, if it is to be told.
local owner

local function expect_type(kind, ...)
  for _, name in ipairs({ ... }) do
    local found = call('TYPE', name).ok
    assert(found == kind or found == 'none', 'a key that a decision writes is a ' .. found .. ', not a ' .. kind)
  end
end

local function order_indexes() return key(KEY_ORDERS), key(KEY_ORDERS_OF, c.customer), key(KEY_ORDERS_OF, args.phone) end

local function outside_changes() return key('changes', digest(args.identity)) end

local function new_change_field() return string.format('change:%d', stamp()) end

-- Each operation has a check, which only reads and may give a refusal, and then its writes.
local check, write = {}, {}

function check.decline() end

function write.decline() end

function check.book()
  assert(args.phone, 'an order needs a phone')
  assert(call('EXISTS', order) == 0, 'the order number is taken')
  expect_type('zset', key(KEY_OPEN_ORDERS), order_indexes())
end

function write.book()
  local at = stamp()
  call('HSET', order, 'at', at, 'chat', c.customer, 'phone', args.phone,
    'order', args.order, 'anonymous:order', args.anonymous)
  for _, index in ipairs({ order_indexes() }) do call('ZADD', index, at, args.number) end
  set_stage(args.number, STAGE_BEING_MADE)
end

function check.change_booked()
  if call('HGET', order, 'stage') ~= STAGE_BEING_MADE then return 'too_late' end
  expect_type('zset', key(KEY_OPEN_ORDERS))
  expect_type('hash', key('changes:by', c.customer))
  local chat = call('HGET', order, 'chat')
  owner = args.owners_notification and chat and load(chat)
end

function write.change_booked()
  local field = new_change_field()
  call('HSET', order, field, args.anonymous, 'anonymous:' .. field, args.anonymous)
  -- An order that was anonymised and then reopened takes no words of a customer's, since nothing would remove them.
  if call('HEXISTS', order, 'phone') == 1 then
    call('HSET', order, field, args.change)
    -- Another chat can change an order too, and its erasure must find the words that it left there.
    call('HSET', key('changes:by', c.customer), args.number .. ' ' .. field, '')
  end
  if args.cancels then set_stage(args.number, STAGE_CANCELLED) end
end

function check.change_outside() expect_type('hash', outside_changes()) end

function write.change_outside()
  call('HSET', outside_changes(), new_change_field(), args.anonymous)
  call('PEXPIRE', outside_changes(), CHANGES_KEPT)
end

local refusal = check[args.operation]()
if refusal then return outcome(refusal) end
expect_type('zset', key(KEY_FLAGGED), key(KEY_DUE), key(KEY_TERMS), key(KEY_ALERTS, SINK_URL))
expect_type('hash', key(KEY_SETTINGS), key(KEY_TERMS, c.no))
expect_type('stream', key(KEY_AUDIT), key(KEY_AUDIT, 'notable'))
expect_type('list', key(KEY_LOG, c.customer))

drop_request(c, args.request)
local decided = append(c, args.entry)
write[args.operation]()
if args.operation ~= 'decline' then
  local is_first = call('HSETNX', key(KEY_SETTINGS), SETTING_HAS_APPROVALS, 1) == 1
  if is_first then call('HSET', key(KEY_SETTINGS), SETTING_VERSION, stamp()) end
  call('ZADD', key(KEY_ALERTS, SINK_URL), now, 'approved ' .. c.no .. '.' .. args.request .. '.' .. decided)
end
tell(c, args.notification)
if owner then tell(owner, args.owners_notification) end
return outcome('decided')
