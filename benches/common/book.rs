//! A full order book: one order is really made and approved, then copied inside Redis.

use serde_json::json;

use crate::support::{Browser, Reply, World, between, until};

/// Each copy is a second older than the last, and still open.
const COPY: &str = "local first = '{shopbot}:order:' .. redis.call('ZRANGE', '{shopbot}:orders', 0, 0)[1]
for n = 1, tonumber(ARGV[1]) do
  local number, at = 'SB' .. (2000 + n), string.format('%d', redis.call('HGET', first, 'at') - n * 1000000)
  redis.call('COPY', first, '{shopbot}:order:' .. number)
  redis.call('HSET', '{shopbot}:order:' .. number, 'at', at)
  for _, index in ipairs({ 'orders', 'orders:open' }) do redis.call('ZADD', '{shopbot}:' .. index, at, number) end
end";

pub fn fill(world: &World, staff: &Browser, orders: usize) {
    let customer = world.messenger("6001");
    let items = json!([{"name": "black coffee", "quantity": 2}]);
    let order = json!({"items": items, "phone": "0901000009", "address": "45 Le Loi"});
    world.model.queue([Reply::call("request_order", order)]);
    customer.say("hello");
    customer.reply(1);
    until("the summary to be recorded", || world.is_idle());
    customer.send("ok");
    customer.reply(2);
    let found = staff.page(&format!("/console/conversations?q={customer}"));
    let number = between(&found, "href=\"/console/conversations/", "\"");
    let page = staff.page(&format!("/console/conversations/{number}"));
    let form = between(between(&page, "class=\"verdict\"", "</form>"), "action=\"", "approve");
    staff.submit(&format!("{form}approve"), &[]);
    world.redis.query(&["EVAL", COPY, "0", &orders.to_string()])
}
