terraform {
  required_providers {
    # The suite puts the provider's program under this name, so that nothing is downloaded.
    helm = { source = "localhost/conformance/helm" }
  }
}

variable "kubeconfig" { type = string }
variable "host" { type = string }
variable "release" { type = string }
variable "chart" { type = string }
variable "chart_version" { type = string }
variable "values" { type = string }
variable "wait" { type = bool }
variable "wait_for_jobs" { type = bool }
variable "timeout" { type = number }

provider "helm" {
  kubernetes = { config_path = var.kubeconfig, host = var.host }
}

resource "helm_release" "trial" {
  name          = var.release
  namespace     = var.release
  chart         = var.chart
  version       = var.chart_version
  values        = [file(var.values)]
  reset_values  = true
  wait          = var.wait
  wait_for_jobs = var.wait_for_jobs
  timeout       = var.timeout
}
