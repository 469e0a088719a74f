-- The built-in order book. `order:<number>` is a hash: `stage`, `at`, `chat`, `phone`, and as opaque JSON
-- `order` and each `change:<time>`. Each of those has an `anonymous:` twin, which replaces it on erasure.
-- An order that was open when its customer was erased has `erase_when_done`.

local function set_stage(number, stage)
  local order = key('order', number)
  local at = call('HGET', order, 'at')
  if not at or call('HGET', order, 'stage') == stage then return false end
  call('HSET', order, 'stage', stage)
  if stage == STAGE_DELIVERED or stage == STAGE_CANCELLED then
    call('ZREM', key(KEY_OPEN_ORDERS), number)
    if call('HEXISTS', order, 'erase_when_done') == 1 then anonymise_order(number) end
  else
    call('ZADD', key(KEY_OPEN_ORDERS), at, number)
  end
  return true
end

local function tell(c, notification)
  if notification then queue_reply(c, notification.entry, { parts = notification.parts }) end
  schedule(c)
  save(c)
end
