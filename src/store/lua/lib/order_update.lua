-- Making an `OrderUpdate`. A script does not roll back, so `prepare_update` does all that can refuse or fail.
local OUTSIDE_CHANGES_KEPT = 30 * DAY
-- Longer than a hidden tab takes to refresh.
local ORDER_IS_NEW_FOR = 2 * MINUTE

local function expect_type(kind, ...)
  for _, name in ipairs({ ... }) do
    local found = call('TYPE', name).ok
    assert(found == kind or found == 'none', 'a key that an order writes is a ' .. found .. ', not a ' .. kind)
  end
end

local function is_order_as_read(write)
  local before, stage, revision, ledger_revision = write.before,
    unpack(call('HMGET', key('order', write.number), 'stage', 'revision', 'ledger_revision'))
  if not before then return not stage end
  return stage == before.stage and tonumber(revision) == before.revision
    and tonumber(ledger_revision or 0) == before.ledger_revision
end

local function is_chat_as_read(c, change)
  for _, request in ipairs(change.closes_requests) do
    if not filter(c.requests, function(seq) return seq == request end)[1] then return false end
  end
  for _, number in ipairs(change.open_orders_seen and open_orders_of(c.customer) or {}) do
    if not filter(change.open_orders_seen, function(seen) return seen == number end)[1] then return false end
  end
  return not change.closes_draft or c.offer and c.offer.seq == change.closes_draft
end

local function is_in_stock(needs)
  for _, need in ipairs(needs) do
    if tonumber(call('HGET', key(KEY_STOCK), need[1]) or 0) < need[2] then return false end
  end
  return true
end

-- Placed units are counted for every item, so that a first count of its stock can leave them out.
local function move_stock(moves)
  local stock, placed = key(KEY_STOCK), key(KEY_STOCK, 'placed')
  for id, move in pairs(moves) do
    if move.taken ~= 0 and call('HEXISTS', stock, id) == 1 then call('HINCRBY', stock, id, -move.taken) end
    if move.placed ~= 0 and call('HINCRBY', placed, id, move.placed) <= 0 then call('HDEL', placed, id) end
  end
end

local function write_order(write)
  local number, order = write.number, key('order', write.number)
  if not write.before then
    local at = write.placed_at or string.format('%d', stamp())
    call('HSET', order, 'at', at, 'seller', write.seller)
    -- An order that brings its own time is an old one, being migrated.
    if write.chimes and not write.placed_at then call('SET', key(KEY_NEW_ORDER), at, 'PX', ORDER_IS_NEW_FOR) end
    if write.request then call('HSET', order, 'request', write.request) end
    call('ZADD', key(KEY_ORDERS), at, number)
    if write.chat then
      call('HSET', order, 'chat', write.chat)
      call('ZADD', key(KEY_ORDERS_OF, write.chat), at, number)
    end
  end
  local at, phone, is_erased, is_anonymised = unpack(call('HMGET', order, 'at', 'phone', 'erase_when_done', 'anonymised'))
  call('HSET', order, 'stage', write.stage, 'revision', write.revision,
    'ledger', write.ledger, 'ledger_revision', write.ledger_revision,
    'order', is_anonymised and write.anonymous or write.details, 'anonymous:order', write.anonymous)
  if not is_anonymised then
    if phone then call('ZREM', key(KEY_ORDERS_OF, phone), number) end
    if write.phone then call('HSET', order, 'phone', write.phone) else call('HDEL', order, 'phone') end
    if write.phone and not is_erased then call('ZADD', key(KEY_ORDERS_OF, write.phone), at, number) end
    for _, chat in ipairs(write.contributors) do call('HSET', key(KEY_CHANGES_BY, chat), number, '') end
  end
  if write.is_open then call('ZADD', key(KEY_OPEN_ORDERS), at, number) else call('ZREM', key(KEY_OPEN_ORDERS), number) end
  if write.owes_refund then call('ZADD', key(KEY_REFUNDS), at, number) else call('ZREM', key(KEY_REFUNDS), number) end
  if write.is_overdue then call('ZADD', key(KEY_OVERDUE), at, number) else call('ZREM', key(KEY_OVERDUE), number) end
  move_stock(write.stock)
  if is_erased and not write.is_open and not write.owes_refund then anonymise_order(number) end
  for _, due in ipairs(write.alerts) do
    local id = string.format('%s %s %d', due.kind, number, stamp())
    for _, sink in ipairs(all_sinks()) do
      if due[sink == SINK_URL and 'to_url' or 'to_others'] then call('ZADD', key(KEY_ALERTS, sink), now, id) end
    end
  end
end

local function write_outside_change(change)
  local changes = key('changes', digest(change.identity))
  call('HSET', changes, string.format('change:%d', stamp()), change.change)
  call('PEXPIRE', changes, OUTSIDE_CHANGES_KEPT)
end

local function write_chat(c, change)
  if change.closes_draft then c.offer = nil end
  for _, request in ipairs(change.closes_requests) do drop_request(c, request) end
  for _, event in ipairs(change.events) do
    local seq = append(c, event.entry)
    if event.approves then
      call('ZADD', key(KEY_ALERTS, SINK_URL), now, string.format('%s %d.%d.%d', ALERT_APPROVED, c.no, event.approves, seq))
    end
  end
  if change.opens_request then
    table.insert(c.requests, change.opens_request)
    c.flags[FLAG_REQUEST] = nil -- so that each request is alerted
    flag(c, FLAG_REQUEST)
  end
  if c.flags[FLAG_REFUND] and not call('ZINTER', 2, key(KEY_ORDERS_OF, c.customer), key(KEY_REFUNDS))[1] then
    unflag(c, function(reason) return reason == FLAG_REFUND end)
  end
  if change.flag then
    c.flags[change.flag] = nil -- so that it is alerted again
    flag(c, change.flag)
  end
  if change.notification then queue_reply(c, change.notification.entry, { parts = change.notification.parts }) end
end

-- Gives a function that makes the update, or nothing if any part is out of date.
-- `held` is a conversation that the caller has loaded, and will save.
local function prepare_update(update, held)
  if update.order and not is_order_as_read(update.order) or not is_in_stock(update.needs_stock) then return end
  local chats = {}
  for index, change in ipairs(update.chats) do
    local c = held and held.customer == change.customer and held or load(change.customer)
    if not (c and is_chat_as_read(c, change)) then return end
    chats[index] = c
    expect_type('zset', key(KEY_ORDERS_OF, c.customer))
    expect_type('hash', key(KEY_TERMS, c.no))
    expect_type('list', key(KEY_LOG, c.customer))
  end
  local log_for_shop = update.shop_entry and prepare_shop_log(update.shop_entry)
  expect_type('zset', key(KEY_ORDERS), key(KEY_OPEN_ORDERS), key(KEY_FLAGGED), key(KEY_DUE), key(KEY_TERMS),
    key(KEY_REFUNDS), key(KEY_OVERDUE), key(KEY_TRANSFERS))
  for _, sink in ipairs(all_sinks()) do expect_type('zset', key(KEY_ALERTS, sink)) end
  expect_type('hash', key(KEY_SETTINGS), key(KEY_STOCK), key(KEY_STOCK, 'placed'))
  expect_type('stream', key(KEY_AUDIT), key(KEY_AUDIT, 'notable'))

  return function()
    if update.order then write_order(update.order) end
    if update.outside_change then write_outside_change(update.outside_change) end
    if (update.order or update.outside_change) and call('HSETNX', key(KEY_SETTINGS), SETTING_HAS_BOOK, 1) == 1 then
      call('HSET', key(KEY_SETTINGS), SETTING_VERSION, string.format('%d', stamp()))
      settings_fields = nil -- the next turn must see the new version
    end
    for index, c in ipairs(chats) do
      write_chat(c, update.chats[index])
      if c ~= held then
        schedule(c)
        save(c)
      end
    end
    if log_for_shop then log_for_shop() end
  end
end
