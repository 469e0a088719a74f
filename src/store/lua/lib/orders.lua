-- Reading the built-in order book. `order:<number>` is a hash:
--   at               when it was placed, in microseconds
--   stage            a `Stage`
--   revision         rises whenever `order` changes
--   order            its details, as JSON
--   anonymous:order  what replaces those on erasure or expiry
--   chat, phone      whose it is; each has an index, `orders:of:<owner>`
--   request          the request that placed it, as <conversation no>.<seq>
--   seller           who took it, if not the bot
--   ledger           its payments and refunds, as JSON
--   ledger_revision  rises whenever `ledger` changes
--   erase_when_done  it was open, or due a refund, when its customer was erased
--   cancel_asked     a request to cancel it was waiting when the customer who asked was erased
--   anonymised       it has lost its personal details
local function read_orders(numbers)
  local orders = {}
  for _, number in ipairs(numbers) do
    local at, stage, revision, details, chat, request, seller, ledger, anonymised, cancel_asked = unpack(
      call('HMGET', key('order', number),
        'at', 'stage', 'revision', 'order', 'chat', 'request', 'seller', 'ledger', 'anonymised', 'cancel_asked'))
    orders[#orders + 1] = at and {
      number = number, at = at, stage = stage, revision = tonumber(revision), details = details, chat = chat or nil,
      request = request or nil, seller = seller or nil, is_anonymised = anonymised and true or nil,
      ledger = ledger or nil, is_cancel_asked = cancel_asked and true or nil,
    } or nil
  end
  return orders
end

-- The numbers of a chat's open orders, oldest first.
local function open_orders_of(customer) return call('ZINTER', 2, key(KEY_ORDERS_OF, customer), key(KEY_OPEN_ORDERS)) end
