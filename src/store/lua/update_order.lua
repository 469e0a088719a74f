-- A step in an order's life that staff or a bank take, made whole and once.
local seen, transfer = args.nonce and key('seen', digest(args.nonce)), args.transfer
local reporter = transfer and transfer.fingerprint and key('transfer-ref', digest(transfer.fingerprint))

-- Two services that watch one account report each transfer under their own ids, with the bank's reference.
local function is_known_transfer()
  local service = reporter and call('GET', reporter)
  return call('EXISTS', key(KEY_TRANSFER, transfer.id)) == 1 or service and service ~= transfer.service
end

local function write_transfer()
  call('SET', key(KEY_TRANSFER, transfer.id), transfer.json, 'PX', transfer.kept_ms)
  if reporter then call('SET', reporter, transfer.service, 'PX', 2 * DAY) end
  if transfer.is_listed then
    call('ZADD', key(KEY_TRANSFERS), now, transfer.id)
    call('ZREMRANGEBYSCORE', key(KEY_TRANSFERS), '-inf', now - transfer.kept_ms)
  else
    call('ZREM', key(KEY_TRANSFERS), transfer.id)
  end
end

if seen and call('EXISTS', seen) == 1 or transfer and transfer.is_new and is_known_transfer() then
  return outcome('repeated')
end
local is_dealt_with = transfer and transfer.was_listed and not call('ZSCORE', key(KEY_TRANSFERS), transfer.id)
local write = not is_dealt_with and prepare_update(args)
if not write then return outcome('outdated') end
write()
if transfer then write_transfer() end
if seen then call('SET', seen, 1, 'PX', 2 * DAY) end
return outcome('made')
