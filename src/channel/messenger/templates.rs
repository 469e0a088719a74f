//! The Page's utility templates, which can be sent after the reply window has closed.

use reqwest::Method;
use serde::Deserialize;
use serde_json::json;

use super::Messenger;
use crate::{
    channel::{Failure, SendError, wire::Scalar},
    domain::{Reason, Template},
};

const EDGE: &str = "message_templates";
const PERMISSION: &str = "pages_utility_messaging";
/// The same permission as Meta's guide spells it. Either spelling is accepted.
const PERMISSION_IN_GUIDE: &str = "page_utility_messaging";

#[derive(Default, Deserialize)]
struct Listing {
    data: Option<Vec<Listed>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    name: Scalar,
    language: Scalar,
    status: Scalar,
}

impl Messenger {
    /// Creates those of the templates that the Page lacks. Fails unless Meta has approved them all.
    pub async fn ensure_templates(&self, templates: &[Template]) -> Result<(), SendError> {
        let token = self.graph.token_facts().await?;
        if token.lacks(PERMISSION) && token.lacks(PERMISSION_IN_GUIDE) {
            return Err(Failure::Credentials.because(Reason::TemplateNeedsPermission));
        }
        // All are submitted before any is judged, so that Meta reviews them together.
        let mut listed = Vec::new();
        for template in templates {
            listed.push(match self.find_template(template).await? {
                Some(found) => found,
                None => self.create_template(template).await?,
            });
        }
        listed.iter().try_for_each(|template| match &*template.status {
            "APPROVED" => Ok(()),
            "PENDING" | "" => Err(Failure::Retry.because(Reason::TemplateInReview)),
            _ => Err(Failure::Final.because(Reason::TemplateNotApproved)),
        })
    }

    async fn find_template(&self, template: &Template) -> Result<Option<Listed>, SendError> {
        let request = self.graph.edge(Method::GET, EDGE).query(&[("name", template.name)]);
        let answer = self.graph.call(request).await?;
        let listed = answer.json::<Listing>().data.ok_or_else(|| answer.unexplained())?;
        let language = template.language.to_string();
        Ok(listed.into_iter().find(|it| &*it.name == template.name && *it.language == language))
    }

    async fn create_template(&self, template: &Template) -> Result<Listed, SendError> {
        let Template { name, language, text, examples } = template;
        let body = json!({
            "name": name,
            "language": language,
            "category": "UTILITY",
            "components": [{ "type": "BODY", "text": text, "example": { "body_text": [examples] } }],
        });
        Ok(self.graph.call(self.graph.edge(Method::POST, EDGE).json(&body)).await?.json())
    }
}
