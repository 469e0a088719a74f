//! One service's page: paste its secrets, or remove them. A pasted secret is never written into a page.

use std::{collections::HashMap, panic::resume_unwind};

use actix_web::{
    HttpRequest,
    rt::spawn,
    web::{Form, Path},
};
use askama::Template;

use crate::{
    channel::{self, ManualStep},
    config::{Env, Field, Service, SetupError, Words},
    console::{
        Flash, Frame, PageResult, Problem, access::confirm_password, address::public_url, paths,
        render, render_refused,
    },
    shop::{ConnectError, Shop},
    web::CurrentShop,
};

/// Far longer than any key or token.
const MAX_VALUE_BYTES: usize = 2000;
const PASSWORD: &str = "password";
/// Tells a refusal of the Disconnect form's password from one of the main form's.
const PASSWORD_TO_REMOVE: &str = "password-to-remove";

type Fields = Form<HashMap<String, String>>;

#[derive(Template)]
#[template(path = "console/setup/service.html")]
struct ServicePage {
    page: Frame,
    service: Service,
    is_set_up: bool,
    /// The environment sets it, so it cannot be changed here.
    is_on_server: bool,
    /// The platform's name for a connected channel's account.
    account: Option<String>,
    public_url: String,
    manual_step: Option<ManualStep>,
    /// What was typed, or else what is in use. Only fields that are not secret show theirs.
    values: Env,
    refusal: Option<Refusal>,
}

struct Refusal {
    /// The field that it is shown at.
    field: Option<&'static str>,
    words: String,
}

pub async fn show(
    shop: CurrentShop,
    page: Frame,
    id: Path<String>,
    request: HttpRequest,
) -> PageResult {
    render(&ServicePage::load(&shop, page, &id, &request).await?)
}

pub async fn connect(
    shop: CurrentShop,
    page: Frame,
    id: Path<String>,
    request: HttpRequest,
    Form(fields): Fields,
) -> PageResult {
    let mut view = ServicePage::load(&shop, page, &id, &request).await?;
    let refusal = view.check_change(&shop, PASSWORD, &fields).await?;
    view.values = fields.into();
    if let Some(refusal) = refusal {
        return view.refuse(refusal);
    }
    let (service, pasted) = (view.service, view.values.clone());
    let (staff, url) = (view.page.name.clone(), view.webhook_url());
    // A task of its own, so that a closed tab cannot stop it between telling the platform and storing.
    let attempt =
        spawn(async move { shop.connect(&staff, service, &pasted, url.as_deref()).await });
    match attempt.await.unwrap_or_else(|error| resume_unwind(error.into_panic())) {
        Ok(()) => {
            let name = service.name;
            let (vi, en) = match Service::BANKS.contains(&service) {
                // Nothing has tried it yet.
                true => (format!("Đã lưu khóa {name}."), format!("{name}'s key is saved.")),
                false => (format!("Đã kết nối {name}."), format!("{name} is connected.")),
            };
            Ok(Flash::done(view.page.t(vi, en)).then(paths::SETUP))
        }
        Err(error) => {
            let refusal = view.explain(error)?;
            view.refuse(refusal)
        }
    }
}

pub async fn remove(
    shop: CurrentShop,
    page: Frame,
    id: Path<String>,
    request: HttpRequest,
    Form(fields): Fields,
) -> PageResult {
    let view = ServicePage::load(&shop, page, &id, &request).await?;
    if let Some(refusal) = view.check_change(&shop, PASSWORD_TO_REMOVE, &fields).await? {
        return view.refuse(refusal);
    }
    shop.disconnect(&view.page.name, view.service).await?;
    let name = view.service.name;
    let words = view.page.t(format!("Đã ngắt kết nối {name}."), format!("{name} is disconnected."));
    Ok(Flash::done(words).then(paths::SETUP))
}

impl ServicePage {
    async fn load(
        shop: &Shop,
        page: Frame,
        id: &str,
        request: &HttpRequest,
    ) -> Result<Self, Problem> {
        page.require_owner()?;
        let service = Service::with_id(id).ok_or(Problem::NotFound)?;
        let account = match service.channel().and_then(|channel| shop.channels.get(channel)) {
            Some(adapter) => adapter.account(page.language).await?,
            None => None,
        };
        let connections = shop.connections();
        let mut view = Self {
            page,
            service,
            is_set_up: connections.has(service),
            is_on_server: shop.settings.connections.has(service),
            account,
            public_url: public_url(shop, request),
            values: connections.env.clone(),
            refusal: None,
            manual_step: None,
        };
        let setup = service.channel().and_then(channel::setup).filter(|_| view.is_set_up);
        view.manual_step = setup
            .zip(view.webhook_url())
            .and_then(|(setup, url)| setup.manual_step(&connections.env, &url));
        Ok(view)
    }

    /// Why this form may not change the service, if it may not.
    async fn check_change(
        &self,
        shop: &Shop,
        password_field: &'static str,
        fields: &HashMap<String, String>,
    ) -> Result<Option<Refusal>, Problem> {
        if self.is_on_server {
            let words = self.page.t("Chưa có gì thay đổi.", "Nothing was changed.").to_owned();
            return Ok(Some(Refusal { field: None, words }));
        }
        let is_too_long = |field: &&Field| {
            fields.get(field.variable).is_some_and(|value| value.len() > MAX_VALUE_BYTES)
        };
        if let Some(field) = self.service.form.fields.iter().find(is_too_long) {
            let words = self.page.t("Nội dung quá dài.", "That is too much text.").to_owned();
            return Ok(Some(Refusal { field: Some(field.variable), words }));
        }
        let typed = fields.get(PASSWORD).map_or("", String::as_str);
        let refused = confirm_password(shop, &self.page, typed).await?.err();
        Ok(refused.map(|words| Refusal { field: Some(password_field), words }))
    }

    fn explain(&self, error: ConnectError) -> Result<Refusal, Problem> {
        let (page, name, url) = (&self.page, self.service.name, &self.public_url);
        let words = match error {
            ConnectError::Store(error) => return Err(error.into()),
            ConnectError::Refused(SetupError::Wrong { variable, why }) => {
                let is_shown = self.service.form.fields.iter().any(|it| it.variable == variable);
                let words = self.say(&why).to_owned();
                return Ok(Refusal { field: is_shown.then_some(variable), words });
            }
            ConnectError::Refused(SetupError::WebhookUnreachable) => page.t(
                format!("{name} không gọi được tới {url}. Địa chỉ này phải mở được từ Internet và có chứng chỉ hợp lệ."),
                format!("{name} could not reach {url}. That address must be open to the internet, with a valid certificate."),
            ),
            ConnectError::Refused(SetupError::Failed(cause)) => {
                let failed = page.t("Không kết nối được", "Connecting failed");
                format!("{failed}: {}.", page.cause(&cause))
            }
            ConnectError::NoHttps => self.no_https(),
            ConnectError::UnderWay => page.t(
                format!("Một lần kết nối {name} khác đang chạy. Hãy chờ một phút rồi xem lại."),
                format!("Another attempt to connect {name} is under way. Look again in a minute."),
            ),
        };
        Ok(Refusal { field: None, words })
    }

    fn refuse(self, refusal: Refusal) -> PageResult {
        render_refused(&Self { refusal: Some(refusal), ..self })
    }

    /// The service's webhook address. `None` unless it is HTTPS, which every platform demands.
    fn webhook_url(&self) -> Option<String> {
        let url = format!("{}/webhooks/{}", self.public_url, self.service);
        url.starts_with("https://").then_some(url)
    }

    fn lacks_https(&self) -> bool {
        self.service != Service::CLAUDE && self.webhook_url().is_none()
    }

    fn no_https(&self) -> String {
        let (name, url) = (self.service.name, &self.public_url);
        self.page.t(
            format!("{name} cần một địa chỉ https://, còn địa chỉ hiện tại là {url}. Hãy mở trang này bằng địa chỉ https:// của cửa hàng, hoặc nhờ người quản lý máy chủ đặt PUBLIC_URL."),
            format!("{name} needs an https:// address, and this one is {url}. Open this page at the shop's https:// address, or ask whoever runs the server to set PUBLIC_URL."),
        )
    }

    fn say(&self, &(vi, en): &Words) -> &'static str {
        self.page.t(vi, en)
    }

    /// The text to show in a field. A secret is never shown, and nor is a refused value, which may be a
    /// secret in the wrong field.
    fn value(&self, field: &Field) -> &str {
        let is_shown = !field.is_secret && self.refusal_at(field.variable).is_none();
        self.values.get(field.variable).filter(|_| is_shown).unwrap_or_default()
    }

    fn refusal_at(&self, field: &str) -> Option<&str> {
        self.refusal.as_ref().filter(|it| it.field == Some(field)).map(|it| it.words.as_str())
    }

    fn general_refusal(&self) -> Option<&str> {
        self.refusal.as_ref().filter(|it| it.field.is_none()).map(|it| it.words.as_str())
    }

    fn is_failing(&self) -> bool {
        self.service.fault().is_some_and(|fault| self.page.faults.contains(&fault))
    }
}
