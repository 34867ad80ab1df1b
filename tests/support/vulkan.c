#include "tests/support/vulkan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum {
   MAX_DEVICES = 16,
   /* No buffer may be empty, and a uniform block ends on a multiple of this. */
   PADDING_BYTES = 16,
};

#define MINUTE_IN_NANOSECONDS UINT64_C(60000000000)
#define MUST(call) must(call, #call)

/* Lavapipe has one queue, and one type of memory, which the host sees coherently. */
struct vulkan {
   VkInstance instance;
   VkDevice device;
   VkQueue queue;
   VkCommandPool commands;
};

/* What one job needs. */
typedef struct {
   VkDevice device;
   VkDescriptorSetLayout set_layout;
   VkPipelineLayout layout;
   VkPipeline pipeline;
   VkDescriptorPool pool;
   VkDescriptorSet set;
   struct {
      VkBuffer buffer;
      VkDeviceMemory memory;
      void *bytes;
   } buffers[VULKAN_MAX_BINDINGS];
} resources;

static void must(VkResult result, const char *call)
{
   if (result == VK_SUCCESS)
      return;
   fprintf(stderr, "%.*s gave the VkResult %d\n", (int)strcspn(call, "("), call, result);
   exit(2);
}

static VkPhysicalDevice find_processor(VkInstance instance)
{
   VkPhysicalDevice all[MAX_DEVICES];
   uint32_t count = MAX_DEVICES;
   if (vkEnumeratePhysicalDevices(instance, &count, all) < 0)
      return NULL;
   for (uint32_t i = 0; i < count; i++) {
      VkPhysicalDeviceProperties properties;
      vkGetPhysicalDeviceProperties(all[i], &properties);
      if (properties.vendorID == VK_VENDOR_ID_MESA &&
          properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
         return all[i];
   }
   return NULL;
}

static void create_device(vulkan *v, VkPhysicalDevice processor)
{
   VkPhysicalDeviceVulkan12Features newer = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
   VkPhysicalDeviceVulkan11Features older = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &newer};
   VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                         .pNext = &older};
   vkGetPhysicalDeviceFeatures2(processor, &features);

   VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                    .queueCount = 1,
                                    .pQueuePriorities = &(float){1}};
   VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue};
   MUST(vkCreateDevice(processor, &device, NULL, &v->device));
   vkGetDeviceQueue(v->device, 0, 0, &v->queue);
   VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
   MUST(vkCreateCommandPool(v->device, &pool, NULL, &v->commands));
}

vulkan *vulkan_open(void)
{
   VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .apiVersion = VK_API_VERSION_1_2};
   VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                .pApplicationInfo = &application};
   VkInstance instance;
   if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
      return NULL;
   VkPhysicalDevice processor = find_processor(instance);
   vulkan *v = processor ? calloc(1, sizeof(vulkan)) : NULL;
   if (!v) {
      vkDestroyInstance(instance, NULL);
      return NULL;
   }
   v->instance = instance;
   create_device(v, processor);
   return v;
}

void vulkan_close(vulkan *v)
{
   vkDestroyCommandPool(v->device, v->commands, NULL);
   vkDestroyDevice(v->device, NULL);
   vkDestroyInstance(v->instance, NULL);
   free(v);
}

static VkDescriptorType descriptor_type(const vulkan_buffer *buffer)
{
   return buffer->is_uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
                             : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static void create_layout(resources *r, const vulkan_job *job)
{
   VkDescriptorSetLayoutBinding bindings[VULKAN_MAX_BINDINGS];
   for (uint32_t i = 0; i < job->buffer_count; i++)
      bindings[i] =
         (VkDescriptorSetLayoutBinding){job->buffers[i].binding, descriptor_type(&job->buffers[i]),
                                        1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
   VkDescriptorSetLayoutCreateInfo set = {.sType =
                                             VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                          .bindingCount = job->buffer_count,
                                          .pBindings = bindings};
   MUST(vkCreateDescriptorSetLayout(r->device, &set, NULL, &r->set_layout));

   VkPushConstantRange range = {VK_SHADER_STAGE_COMPUTE_BIT, 0, job->push_count * sizeof(uint32_t)};
   VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &r->set_layout,
                                        .pushConstantRangeCount = job->push_count > 0,
                                        .pPushConstantRanges = &range};
   MUST(vkCreatePipelineLayout(r->device, &layout, NULL, &r->layout));
}

static void create_pipeline(resources *r, const vulkan_job *job)
{
   VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                    .codeSize = job->module_size,
                                    .pCode = job->module};
   VkComputePipelineCreateInfo pipeline = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "main"},
      .layout = r->layout};
   MUST(vkCreateShaderModule(r->device, &code, NULL, &pipeline.stage.module));
   MUST(vkCreateComputePipelines(r->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &r->pipeline));
   vkDestroyShaderModule(r->device, pipeline.stage.module, NULL);
}

static void create_set(resources *r)
{
   VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, VULKAN_MAX_BINDINGS},
                                   {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VULKAN_MAX_BINDINGS}};
   VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = 1,
                                      .poolSizeCount = 2,
                                      .pPoolSizes = sizes};
   MUST(vkCreateDescriptorPool(r->device, &pool, NULL, &r->pool));
   VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                      .descriptorPool = r->pool,
                                      .descriptorSetCount = 1,
                                      .pSetLayouts = &r->set_layout};
   MUST(vkAllocateDescriptorSets(r->device, &set, &r->set));
}

/* A storage buffer is bound at its own size, which a shader can ask for. */
static void bind_buffer(resources *r, uint32_t i, const vulkan_buffer *given)
{
   size_t size = given->count * sizeof(uint32_t);
   VkBufferCreateInfo buffer = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = size + PADDING_BYTES,
                                .usage = VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                                         VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
   MUST(vkCreateBuffer(r->device, &buffer, NULL, &r->buffers[i].buffer));
   VkMemoryRequirements needs;
   vkGetBufferMemoryRequirements(r->device, r->buffers[i].buffer, &needs);
   VkMemoryAllocateInfo memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .allocationSize = needs.size};
   MUST(vkAllocateMemory(r->device, &memory, NULL, &r->buffers[i].memory));
   MUST(vkBindBufferMemory(r->device, r->buffers[i].buffer, r->buffers[i].memory, 0));
   MUST(vkMapMemory(r->device, r->buffers[i].memory, 0, VK_WHOLE_SIZE, 0, &r->buffers[i].bytes));
   memset(r->buffers[i].bytes, 0, buffer.size);
   if (size)
      memcpy(r->buffers[i].bytes, given->words, size);

   VkDescriptorBufferInfo range = {r->buffers[i].buffer, 0,
                                   size && !given->is_uniform ? size : VK_WHOLE_SIZE};
   VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                 .dstSet = r->set,
                                 .dstBinding = given->binding,
                                 .descriptorCount = 1,
                                 .descriptorType = descriptor_type(given),
                                 .pBufferInfo = &range};
   vkUpdateDescriptorSets(r->device, 1, &write, 0, NULL);
}

static void record(VkCommandBuffer commands, const resources *r, const vulkan_job *job)
{
   VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
   MUST(vkBeginCommandBuffer(commands, &begin));
   vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->pipeline);
   vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, r->layout, 0, 1, &r->set, 0,
                           NULL);
   if (job->push_count)
      vkCmdPushConstants(commands, r->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                         job->push_count * sizeof(uint32_t), job->push_words);
   vkCmdDispatch(commands, job->groups[0], job->groups[1], job->groups[2]);
   VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                              VK_ACCESS_HOST_READ_BIT};
   vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                        0, 1, &to_host, 0, NULL, 0, NULL);
   MUST(vkEndCommandBuffer(commands));
}

static void dispatch(const vulkan *v, const resources *r, const vulkan_job *job)
{
   VkCommandBuffer commands;
   VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandPool = v->commands,
                                      .commandBufferCount = 1};
   MUST(vkAllocateCommandBuffers(v->device, &one, &commands));
   record(commands, r, job);

   VkFence done;
   VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
   MUST(vkCreateFence(v->device, &fence, NULL, &done));
   VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands};
   MUST(vkQueueSubmit(v->queue, 1, &submit, done));
   MUST(vkWaitForFences(v->device, 1, &done, VK_TRUE, MINUTE_IN_NANOSECONDS));
   vkDestroyFence(v->device, done, NULL);
   vkFreeCommandBuffers(v->device, v->commands, 1, &commands);
}

void vulkan_run(vulkan *v, const vulkan_job *job)
{
   resources r = {.device = v->device};
   create_layout(&r, job);
   create_pipeline(&r, job);
   create_set(&r);
   for (uint32_t i = 0; i < job->buffer_count; i++)
      bind_buffer(&r, i, &job->buffers[i]);
   dispatch(v, &r, job);

   for (uint32_t i = 0; i < job->buffer_count; i++) {
      if (job->buffers[i].count)
         memcpy(job->buffers[i].words, r.buffers[i].bytes,
                job->buffers[i].count * sizeof(uint32_t));
      vkDestroyBuffer(v->device, r.buffers[i].buffer, NULL);
      vkFreeMemory(v->device, r.buffers[i].memory, NULL);
   }
   vkDestroyDescriptorPool(v->device, r.pool, NULL);
   vkDestroyPipeline(v->device, r.pipeline, NULL);
   vkDestroyPipelineLayout(v->device, r.layout, NULL);
   vkDestroyDescriptorSetLayout(v->device, r.set_layout, NULL);
}
