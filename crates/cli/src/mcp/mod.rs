//! `sayso mcp`: the enabled actions as MCP tools, and saved prompts as MCP prompts.
//!
//! It keeps nothing. Each request is a fresh call to the core, which is why it outlives a restart and why a change
//! of policy applies at once.

mod list_changes;
mod prompts;
mod tools;

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, GetPromptRequestParams, GetPromptResponse, Implementation,
        ListPromptsResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
        SubscriptionFilter,
    },
    service::{NotificationContext, RequestContext, SubscriptionContext},
};
use sayso_ipc::{Client, Home, Origin};
use sayso_model::Error;

use self::list_changes::{List, ListChanges};
use crate::context::Done;

const INSTRUCTIONS: &str = "Sayso is the user's inbox. A call that needs their approval returns at once with the status \
    \"queued\" and an id: pass that id to approval_wait for the result. Do not repeat a call that they rejected.";
const UNNAMED_HOST: &str = "An MCP host";

struct Server {
    home: Home,
}

pub async fn serve(home: Home) -> Done {
    let failed = |error: &dyn std::fmt::Display| Error::failed(format!("The MCP connection failed: {error}"));
    let running = Server { home }.serve(rmcp::transport::stdio()).await.map_err(|error| failed(&error))?;
    running.waiting().await.map_err(|error| failed(&error))?;
    Ok(())
}

impl Server {
    fn client(&self, host: Option<Implementation>) -> Client {
        let name = host.map(|host| host.name).filter(|name| !name.trim().is_empty());
        let mcp_host = Some(name.unwrap_or_else(|| UNNAMED_HOST.to_owned()));
        Client::new(self.home.clone(), Origin { mcp_host, ..Origin::from_environment() })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder()
            .enable_tools()
            .enable_tool_list_changed()
            .enable_prompts()
            .enable_prompts_list_changed();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("sayso", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::list(&self.client(context.client_info())).await))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let client = self.client(context.client_info());
        // Dropping the call closes its connection, which withdraws a question that nobody waits for any more.
        let called = context.ct.run_until_cancelled(tools::call(&client, request)).await;
        Ok(called.ok_or_else(|| ErrorData::internal_error("The call was canceled", None))?.into())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::with_all_items(prompts::list(&self.client(context.client_info())).await))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let prompt = prompts::get(&self.client(context.client_info()), &request.name).await;
        Ok(prompt.map_err(|stop| ErrorData::invalid_params(stop.message, None))?.into())
    }

    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut changes = ListChanges::follow(self.client(None)).await;
        tokio::spawn(async move {
            loop {
                let _ = match changes.next().await {
                    List::Tools => context.peer.notify_tool_list_changed().await,
                    List::Prompts => context.peer.notify_prompt_list_changed().await,
                };
            }
        });
    }

    /// Hosts on the protocol's newer versions skip the handshake, and ask for the same notifications here.
    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().prompts_list_changed().build())
    }

    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut changes = ListChanges::follow(self.client(None)).await;
        loop {
            let _ = tokio::select! {
                () = context.cancelled() => return Ok(()),
                list = changes.next() => match list {
                    List::Tools => context.sink().notify_tool_list_changed().await,
                    List::Prompts => context.sink().notify_prompt_list_changed().await,
                },
            };
        }
    }
}
